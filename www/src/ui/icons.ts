/*! Icons by Lucide (https://lucide.dev), ISC licence. */

import {
  ArrowLeft,
  ChevronDown,
  ChevronLeft,
  ChevronRight,
  ChevronUp,
  CircleAlert,
  CloudCheck,
  Copy,
  createElement,
  createIcons,
  Dices,
  Download,
  FolderOpen,
  Hourglass,
  House,
  Image,
  Lock,
  Pause,
  Play,
  RotateCcw,
  ScanSearch,
  Search,
  Smartphone,
  StepForward,
  SunMoon,
  TriangleAlert,
  Undo2,
  Usb,
  X,
} from "lucide";

/** Fills in the `data-lucide` placeholders of `index.html`. */
export function mountIcons(): void {
  const shared = { CloudCheck, Download, FolderOpen, Lock, ScanSearch, Smartphone, SunMoon };
  const inspector = { ChevronDown, ChevronUp, Copy, Image, Search, Usb, X };
  const phone = { ArrowLeft, ChevronLeft, ChevronRight, Dices, Hourglass, House, RotateCcw, StepForward, Undo2 };
  createIcons({ icons: { ...shared, ...inspector, ...phone } });
}

const icons = { close: X, copy: Copy, error: CircleAlert, pause: Pause, play: Play, warning: TriangleAlert };

export function icon(name: keyof typeof icons): SVGElement {
  return createElement(icons[name], { class: "lucide", "aria-hidden": "true" });
}
