// Search over every attribute of every node.

import { effect, signal } from "@preact/signals-core";
import { askPruner } from "../pruner/client";
import { matches, report, selected, view } from "../state";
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
    if (event.key === "Escape") selected.value = null;
    if (event.key === "/") {
      event.preventDefault();
      field.select();
      field.focus();
    }
  });

  effect(() => {
    const [asked, searched] = [query.value, report.value];
    if (!asked || !searched) {
      answeredQuery = "";
      matches.value = new Set();
      return;
    }
    void askPruner((api) => api.search(asked)).then((found) => {
      if (asked !== query.value || searched !== report.value) return;
      matches.value = new Set(found);
      if (asked !== answeredQuery && found[0] !== undefined) selected.value = found[0];
      answeredQuery = asked;
    });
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
  if (target !== undefined) selected.value = target;
}
