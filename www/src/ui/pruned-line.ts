import { element } from "./dom";
import { clip } from "./text";

/** One line of pruned text, as a row of a list box. */
export function drawLine(text: string, index: number, total: number): HTMLElement {
  // Boxes are dimmed so that the words stand out.
  const parts = clip(text)
    .split(/((?:\[-?\d+(?:, ?-?\d+)+\])+)/)
    .map((part, place) => (place % 2 ? element("span", "dim", part) : part));
  const row = element("div", "row line", ...parts);
  row.role = "option";
  row.ariaPosInSet = String(index + 1);
  row.ariaSetSize = String(total);
  return row;
}
