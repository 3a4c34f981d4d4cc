// The pruner's options: the format with its switches, and the screen's size.

import { effect } from "@preact/signals-core";
import { opening, options, report, sizeIsRefused } from "../state";
import { byId } from "../ui/dom";

export function mountOptions(): void {
  const format = byId("format", HTMLSelectElement);
  const remainNodes = byId("remain-nodes", HTMLInputElement);
  const noBounds = byId("no-bounds", HTMLInputElement);
  const screen = byId("screen-size", HTMLInputElement);

  const read = () => {
    options.value = {
      format: format.value,
      remainNodes: remainNodes.checked,
      noBounds: noBounds.checked,
      screen: screen.value.trim(),
    };
    byId("no-bounds-label", HTMLElement).hidden = format.value !== "compact";
  };
  for (const control of [format, remainNodes, noBounds, screen]) control.addEventListener("change", read);
  read();
  // A new dump also takes away a size that is only half typed.
  for (const input of [options, opening]) input.subscribe(() => (screen.value = options.peek().screen));

  effect(() => {
    screen.ariaInvalid = String(sizeIsRefused.value);
    const size = report.value?.screen;
    screen.placeholder = size ? `${size.width}x${size.height}` : "automatic";
  });
}
