// The pruned XML of the screen on show. Pointing at a line marks its element.

import { computed, effect, untracked } from "@preact/signals-core";
import { area, holds } from "../../geometry";
import { byId } from "../../ui/dom";
import { drawLine } from "../../ui/pruned-line";
import { bytes } from "../../ui/text";
import { aim, move, screen } from "../state";
import { RowList } from "./row-list";

const lines = computed(() => screen.value?.pruned.split("\n").slice(0, -1) ?? []);

/** The innermost element with the move's box, or else the innermost under its point. */
const touched = computed(() => {
  const [box, elements] = [move.value?.decision.action.element, screen.value?.elements ?? []];
  if (!box) return -1;
  const isPoint = area(box) === 0;
  return elements.findLastIndex(({ bounds }) => (isPoint ? holds(bounds, box[0], box[1]) : bounds.join() === box.join()));
});

export function mountSeen(): void {
  const viewport = byId("seen", HTMLElement);
  const aimAt = (element: number) => {
    const box = screen.value?.elements[element]?.bounds;
    aim.value = box ? { box, element } : null;
  };
  const list = new RowList(viewport, {
    draw(index) {
      const row = drawLine(lines.value[index] ?? "", index, lines.value.length);
      row.classList.toggle("chosen", index === touched.value);
      row.addEventListener("pointerenter", () => aimAt(index));
      return row;
    },
    current: computed(() => aim.value?.element ?? null),
    pick: aimAt,
  });
  viewport.addEventListener("pointerleave", () => (aim.value = null));
  viewport.addEventListener("blur", () => (aim.value = null));

  effect(() => {
    const [rows, chosen] = [lines.value.length, touched.value];
    viewport.style.setProperty("--digits", String(String(rows).length));
    untracked(() => list.reset(rows, Math.max(0, chosen)));
  });
  effect(() => {
    const { app, dumpBytes = 0, pruned } = screen.value ?? {};
    const sizes = pruned !== undefined && `${bytes(dumpBytes)} → ${bytes(new Blob([pruned]).size)}`;
    byId("seen-figures", HTMLElement).textContent = [app, sizes].filter(Boolean).join(" · ");
  });
}
