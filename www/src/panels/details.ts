// The selected node: its fate, its locators and every attribute.

import { effect } from "@preact/signals-core";
import { keyed } from "../keyed";
import { askAboutShown } from "../pruner/client";
import type { Details, Report } from "../pruner/types";
import { numbering, picked, report, selected } from "../state";
import { byId, element } from "../ui/dom";
import { copyText } from "../ui/export";
import { icon } from "../ui/icons";
import { clip, count } from "../ui/text";
import { describeCover } from "./cover";

const details = keyed<Details | null>(() => [numbering.value, selected.value], null);

export function mountDetails(): void {
  const body = byId("details", HTMLElement);
  effect(() => {
    const index = selected.value;
    if (index === null || !report.value) return undefined;
    return askAboutShown(
      (api) => api.details(index),
      (found) => (details.value = found),
    );
  });
  effect(() => {
    const parts = report.value && selected.value !== null ? draw(report.value, selected.value, details.value) : [];
    body.replaceChildren(...parts);
    body.hidden = parts.length === 0;
  });
  mountSheet();
}

/** In a narrow window the panel lies far below the views, so it floats over them while the user has a node selected. */
function mountSheet(): void {
  const title = byId("details-title", HTMLElement);
  const close = element("button", "quiet close", icon("close"));
  close.ariaLabel = close.title = "Clear the selection";
  close.addEventListener("click", () => {
    picked.value = null;
    byId("tree", HTMLElement).focus({ preventScroll: true });
  });
  title.after(close);
  effect(() => {
    title.closest(".panel")?.classList.toggle("floating", typeof picked.value === "number");
  });
}

/** What the report knows of the node shows at once, and the rest when the pruner has answered. */
function draw(shown: Report, index: number, more: Details | null): HTMLElement[] {
  const node = shown.nodes[index];
  const fate = node && shown.fates[node.fate];
  if (!node || !fate) return [];
  return [
    element("p", "subject", element("span", "class", node.class), element("span", `tag ${fate.outcome}`, fate.label)),
    element("p", "explanation", fate.explanation),
    ...drawCover(shown, index),
    ...(more ? drawDetails(more) : []),
  ];
}

function drawCover(shown: Report, index: number): HTMLElement[] {
  const [text, by] = [describeCover(shown, index), shown.nodes[index]?.cover?.by ?? null];
  if (text === null) return [];
  const notice = element("p", "notice warning", element("span", "", text));
  if (by !== null) {
    const show = element("button", "quiet link", "Select it");
    show.ariaLabel = "Select it: what lies on top";
    show.addEventListener("click", () => (picked.value = by));
    notice.append(show);
  }
  return [notice];
}

function drawDetails({ locators, attributes }: Details): HTMLElement[] {
  const locatorRows = locators.map(({ strategy, value, matches }) => {
    const note = matches > 1 ? [" ", element("span", "tag ambiguous", `${count(matches)} matches`)] : [];
    return entry(strategy, value, `${strategy} locator`, note);
  });
  return [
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
