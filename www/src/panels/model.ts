// Which model the policy runs, and how a change of it is going. Both views show it.

import { effect } from "@preact/signals-core";
import { cancelChange, changeFailure, changing, hasFilesWaiting, makeOffer, useShipped } from "../models/choice";
import { isPretrained, model, modelName, savedAt } from "../models/state";
import { byId, element } from "../ui/dom";
import { showNotices } from "../ui/notice";
import { showProgress } from "../ui/progress";

export function mountModel(): void {
  for (const id of ["policy-model", "player-model"]) mountIn(id);
}

function mountIn(id: string): void {
  const name = Object.assign(element("span", ""), { role: "status" });
  const back = element("button", "quiet");
  const change = Object.assign(element("button", "quiet change", "Change model"), { ariaHasPopup: "dialog" });
  const bar = Object.assign(element("progress", ""), { id: `${id}-progress`, ariaLabel: "Changing the model" });
  const cancel = Object.assign(element("button", "", "Cancel"), { ariaLabel: "Cancel the change of model" });
  const status = Object.assign(element("p", "status"), { id: `${id}-status`, role: "status" });
  const saved = element("p", "status");
  const notices = element("div", "notices");
  const choice = element("div", "attachment", name, element("div", "choices", back, change));
  const rows = [choice, saved, element("div", "work", bar, cancel), status, notices];
  byId(id, HTMLElement).append(...rows);

  change.addEventListener("click", () => void makeOffer());
  // Both hide themselves, and would take the keyboard's focus with them.
  back.addEventListener("click", () => {
    useShipped();
    change.focus();
  });
  cancel.addEventListener("click", () => {
    cancelChange();
    change.focus();
  });
  effect(() => {
    name.textContent = name.title = `Model: ${modelName.value}`;
    saved.textContent = savedAt.value ? `Saved ${new Date(savedAt.value).toLocaleString()}` : "";
    back.hidden = model.value === null;
    back.textContent = isPretrained.value ? "Use nano" : "Use shipped";
  });
  effect(() => showProgress(id, changing.value ?? { text: "" }));
  effect(() => {
    const waiting = hasFilesWaiting.value ? "Your files will be opened once this model has loaded." : null;
    showNotices(notices, [
      { kind: "error", text: changeFailure.value },
      { kind: "warning", text: waiting },
    ]);
  });
}
