/*! Icons by Lucide (https://lucide.dev), ISC licence. */

import {
  ChevronDown,
  ChevronUp,
  CircleAlert,
  Copy,
  createElement,
  createIcons,
  Download,
  FolderOpen,
  Image,
  Lock,
  Search,
  SunMoon,
  TriangleAlert,
  X,
} from "lucide";

/** Fills in the `data-lucide` placeholders of `index.html`. */
export function mountIcons(): void {
  createIcons({ icons: { ChevronDown, ChevronUp, Copy, Download, FolderOpen, Image, Lock, Search, SunMoon, X } });
}

const icons = { copy: Copy, error: CircleAlert, warning: TriangleAlert };

export function icon(name: keyof typeof icons): SVGElement {
  return createElement(icons[name], { class: "lucide", "aria-hidden": "true" });
}
