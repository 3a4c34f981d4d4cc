// Before and after, and what each step took away.

import { effect } from "@preact/signals-core";
import type { Report } from "../pruner/types";
import { report } from "../state";
import { byId, element } from "../ui/dom";
import { bytes, count, percent } from "../ui/text";

export function mountFigures(): void {
  const figures = byId("figures", HTMLElement);
  effect(() => {
    figures.hidden = report.value === null;
    figures.replaceChildren(...(report.value ? draw(report.value) : []));
  });
}

function draw({ nodes, fates, inputBytes, outputBytes }: Report): HTMLElement[] {
  const kept = fates.filter(({ outcome }) => outcome === "kept").reduce((sum, fate) => sum + fate.count, 0);
  const steps = fates
    .filter(({ outcome }) => outcome !== "kept")
    .map((fate) => {
      const step = figure(fate.label, count(fate.count));
      step.classList.add("step");
      step.title = fate.explanation;
      return step;
    });
  return [
    figure("Nodes", `${count(nodes.length)} → `, element("strong", "", count(kept))),
    figure(
      "Size",
      `${bytes(inputBytes)} → `,
      element("strong", "", bytes(outputBytes)),
      element("span", "dim", ` ${percent(outputBytes / inputBytes)}`),
    ),
    ...steps,
  ];
}

function figure(name: string, ...value: (Node | string)[]): HTMLElement {
  return element("div", "", element("dt", "", name), element("dd", "", ...value));
}
