// The pruner's options: the format, `remain_nodes` and the screen's size.

import { effect } from "@preact/signals-core";
import { options, report } from "../state";
import { byId } from "../ui/dom";

export function mountOptions(): void {
  const format = byId("format", HTMLSelectElement);
  const remainNodes = byId("remain-nodes", HTMLInputElement);
  const screen = byId("screen-size", HTMLInputElement);

  const read = () => {
    options.value = { format: format.value, remainNodes: remainNodes.checked, screen: screen.value.trim() };
  };
  for (const control of [format, remainNodes, screen]) control.addEventListener("change", read);
  read();

  effect(() => {
    const size = report.value?.screen;
    screen.placeholder = size ? `${size.width}x${size.height}` : "automatic";
  });
}
