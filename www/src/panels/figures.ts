// Before and after, and what each step took away.

import { effect } from "@preact/signals-core";
import type { Stats } from "../pruner/types";
import { report } from "../state";
import { byId, element } from "../ui/dom";
import { bytes, count, percent } from "../ui/text";

export function mountFigures(): void {
  const figures = byId("figures", HTMLElement);
  effect(() => {
    figures.hidden = report.value === null;
    figures.replaceChildren(...(report.value ? draw(report.value.stats) : []));
  });
}

function draw(stats: Stats): HTMLElement[] {
  const steps = stats.steps.map(({ step, removed }, index) => {
    const drawn = figure(`Step ${index + 1}: ${step}`, removed > 0 ? `−${count(removed)}` : "0");
    drawn.classList.add("step");
    return drawn;
  });
  return [
    figure("Nodes", `${count(stats.nodes_in)} → `, element("strong", "", count(stats.nodes_out))),
    figure(
      "Bytes",
      `${bytes(stats.bytes_in)} → `,
      element("strong", "", bytes(stats.bytes_out)),
      element("span", "dim", ` (${percent(stats.bytes_out / stats.bytes_in)})`),
    ),
    ...steps,
  ];
}

function figure(name: string, ...value: (Node | string)[]): HTMLElement {
  return element("div", "", element("dt", "", name), element("dd", "", ...value));
}
