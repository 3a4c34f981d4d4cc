// Which checkpoint the policy runs. Both views show it.

import { effect } from "@preact/signals-core";
import { checkpoint, checkpointNotice, openCheckpoint, trying, useShipped } from "../policy/checkpoint";
import { byId, connectPicker, element } from "../ui/dom";
import { showNotices } from "../ui/notice";

export function mountModel(): void {
  for (const id of ["policy-model", "player-model"]) mountIn(byId(id, HTMLElement));
}

function mountIn(container: HTMLElement): void {
  const name = element("span", "");
  name.role = "status";
  const open = element("button", "quiet", "Load checkpoint");
  open.title = "Open, or drop on the page, the weights.safetensors of a training run";
  const back = element("button", "quiet", "Use shipped");
  const picker = Object.assign(element("input", ""), { type: "file", multiple: true, accept: ".safetensors", hidden: true });
  const notices = element("div", "notices");
  container.append(element("div", "attachment", name, open, back, picker), notices);

  connectPicker(open, picker, (files) => void openCheckpoint(files));
  back.addEventListener("click", () => {
    useShipped();
    open.focus();
  });
  effect(() => {
    name.textContent = name.title = trying.value ? `Loading ${trying.value}…` : `Model: ${checkpoint.value?.name ?? "nano"}`;
    back.hidden = checkpoint.value === null;
  });
  effect(() => showNotices(notices, checkpointNotice.value ? [checkpointNotice.value] : []));
}
