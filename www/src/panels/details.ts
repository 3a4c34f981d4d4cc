// The selected node: its fate, its locators and every attribute.

import { effect } from "@preact/signals-core";
import { askPruner } from "../pruner/client";
import type { Details, Fate, TreeNode } from "../pruner/types";
import { report, selected } from "../state";
import { byId, element } from "../ui/dom";
import { copyText } from "../ui/export";
import { icon } from "../ui/icons";
import { clip, count } from "../ui/text";

export function mountDetails(): void {
  const body = byId("details", HTMLElement);
  effect(() => {
    const [index, shown] = [selected.value, report.value];
    const node = shown?.nodes[index ?? -1];
    const fate = node && shown.fates[node.fate];
    if (index === null || !node || !fate) {
      body.hidden = true;
      body.replaceChildren();
      return;
    }
    void askPruner((api) => api.details(index)).then((details) => {
      if (!details || index !== selected.value || shown !== report.value) return;
      body.replaceChildren(...draw(node, fate, details));
      body.hidden = false;
    });
  });
}

function draw(node: TreeNode, fate: Fate, { locators, attributes }: Details): HTMLElement[] {
  const locatorRows = locators.map(({ strategy, value, matches }) => {
    const note = matches > 1 ? [" ", element("span", "tag ambiguous", `${count(matches)} matches`)] : [];
    return entry(strategy, value, `${strategy} locator`, note);
  });
  return [
    element("p", "subject", element("span", "class", node.class), element("span", `tag ${fate.outcome}`, fate.label)),
    element("p", "explanation", fate.explanation),
    element("h3", "caption", "Locators"),
    element("dl", "entries locators", ...locatorRows),
    element("h3", "caption", "Attributes"),
    element("dl", "entries attributes", ...attributes.map(([name, value]) => entry(name, value, name))),
  ];
}

function entry(name: string, value: string, what: string, note: (Node | string)[] = []): HTMLElement {
  const shown = element("dd", "", element("code", value === "false" ? "dim" : "", clip(value)));
  if (!["", "true", "false"].includes(value)) {
    const copy = element("button", "quiet", icon("copy"));
    copy.ariaLabel = copy.title = `Copy ${what}`;
    copy.addEventListener("click", () => void copyText(value, what));
    shown.append(copy);
  }
  return element("div", "", element("dt", "", name, ...note), shown);
}
