// Search over every attribute of every node.

import { effect, signal } from "@preact/signals-core";
import { askAboutShown } from "../pruner/client";
import { matches, picked, report, selected, view } from "../state";
import { byId, isTextField } from "../ui/dom";
import { count } from "../ui/text";

export function mountSearch(): void {
  const field = byId("search", HTMLInputElement);
  const previous = byId("previous-match", HTMLButtonElement);
  const next = byId("next-match", HTMLButtonElement);
  const query = signal("");
  let answeredQuery = "";

  field.addEventListener("input", () => (query.value = field.value.trim()));
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
  });
  previous.addEventListener("click", () => step(-1));
  next.addEventListener("click", () => step(1));
  document.addEventListener("keydown", (event) => {
    if (view.value !== "inspector" || isTextField(event.target)) return;
    if (event.key === "Escape") picked.value = null;
    if (event.key === "/") {
      event.preventDefault();
      field.select();
      field.focus();
    }
  });

  effect(() => {
    const asked = query.value;
    const show = (found: Iterable<number>) => {
      matches.value = new Set(found);
      const [first] = found;
      // Only a new query moves the selection: a new dump or format does not.
      if (asked !== answeredQuery && first !== undefined) picked.value = first;
      answeredQuery = asked;
    };
    if (!asked) show([]);
    return asked && report.value ? askAboutShown((api) => api.search(asked), show) : undefined;
  });

  effect(() => {
    const found = [...matches.value];
    const place = found.indexOf(selected.value ?? -1) + 1;
    const text = place > 0 ? `${count(place)} of ${count(found.length)}` : `${count(found.length)} found`;
    byId("search-count", HTMLElement).textContent = query.value ? text : "";
    previous.disabled = next.disabled = found.length === 0;
  });
}

/** Selects the match after or before the selected node, wrapping round. */
function step(direction: 1 | -1): void {
  const found = [...matches.value];
  const from = selected.value ?? -1;
  const target =
    direction > 0
      ? (found.find((node) => node > from) ?? found[0])
      : (found.findLast((node) => node < from) ?? found.at(-1));
  if (target !== undefined) picked.value = target;
}
