// The keyboard on the phone: aim at a control or at a point, and touch it.

import { effect } from "@preact/signals-core";
import type { Box } from "../../pruner/types";
import { byId } from "../../ui/dom";
import { takeOver } from "../player";
import { aim, screen, touchable } from "../state";
import type { Screen } from "../types";
import { act } from "../user";

const usable = ["clickable", "long-clickable", "scrollable", "editable", "checkable"];
/** A point crosses the screen's width in this many presses. */
const nudges = 40;

const bindings: Record<string, (shown: Screen) => void> = {
  ArrowDown: (shown) => aimAtNext(shown, 1),
  ArrowUp: (shown) => aimAtNext(shown, -1),
  "Shift+ArrowDown": (shown) => nudge(shown, 0, 1),
  "Shift+ArrowUp": (shown) => nudge(shown, 0, -1),
  "Shift+ArrowRight": (shown) => nudge(shown, 1, 0),
  "Shift+ArrowLeft": (shown) => nudge(shown, -1, 0),
  Enter: () => touch("Tap"),
  "Shift+Enter": () => touch("Long Press"),
  PageDown: () => swipe("up"),
  PageUp: () => swipe("down"),
  "Shift+PageDown": () => swipe("left"),
  "Shift+PageUp": () => swipe("right"),
  Escape: () => act({ name: "Back" }),
};

export function mountKeys(): void {
  const handset = byId("handset", HTMLElement);
  const onKey = (event: KeyboardEvent) => {
    const binding = bindings[(event.shiftKey ? "Shift+" : "") + event.key];
    if (event.target !== handset) return;
    if (!binding || event.ctrlKey || event.altKey || event.metaKey || !touchable.value || !screen.value) return;
    event.preventDefault();
    // The screen must hold still while the user aims.
    takeOver();
    binding(screen.value);
  };
  handset.addEventListener("keydown", onKey);
  handset.addEventListener("blur", () => (aim.value = null));

  effect(() => {
    const aimed = aim.value;
    const found = screen.value?.elements[aimed?.element ?? -1];
    const point = aimed ? `Point ${aimed.box[0]}, ${aimed.box[1]}` : "";
    const words = found ? `${found.text} (${found.class})` : point;
    byId("aim", HTMLElement).textContent = document.activeElement === handset ? words : "";
  });
}

function aimAtNext({ elements }: Screen, direction: 1 | -1): void {
  const controls = elements
    .map(({ bounds, flags }, element) => ({ box: bounds, element, flags }))
    .filter(({ flags }) => flags.some((flag) => usable.includes(flag)));
  const from = controls.findIndex(({ element }) => element === aim.value?.element);
  aim.value = controls.at(from < 0 ? Math.min(direction, 0) : (from + direction) % controls.length) ?? null;
}

/** For what has pixels but no node. */
function nudge({ size: { width, height } }: Screen, across: number, down: number): void {
  const [left, top, right, bottom]: Box = aim.value?.box ?? [0, 0, width, height];
  const shift = (centre: number, by: number, side: number) =>
    Math.round(Math.max(0, Math.min(centre + (by * width) / nudges, side - 1)));
  const [x, y] = [shift((left + right) / 2, across, width), shift((top + bottom) / 2, down, height)];
  aim.value = { box: [x, y, x, y], element: null };
}

function touch(name: string): void {
  if (aim.value) act({ name, element: aim.value.box });
}

function swipe(direction: string): void {
  act({ name: "Swipe", direction, dist: "medium", element: aim.value?.box ?? null });
}
