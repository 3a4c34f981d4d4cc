// Files and text that are dropped or pasted anywhere on the page, and which view gets them.

import { openFiles, replaceDump } from "./input";
import { openEpisode } from "./phone/episodes";
import { view } from "./state";
import { byId, isTextField } from "./ui/dom";
import { showView } from "./views";

const hints = { inspector: "Drop a dump, its screenshot, or an episode", phone: "Drop an episode to replay it" };

export function mountFiles(): void {
  mountDropping();
  mountPasting();
}

/** A ZIP file is an episode wherever it lands. */
export function receiveFiles(files: File[]): void {
  if (files.some((file) => /\.zip$/i.test(file.name))) showView("phone");
  void (view.value === "phone" ? openEpisode(files) : openFiles(files));
}

function mountDropping(): void {
  const hint = byId("drop-hint", HTMLElement);
  const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    hint.textContent = hints[view.value];
    hint.hidden = false;
  });
  document.addEventListener("dragleave", (event) => {
    if (event.relatedTarget === null) hint.hidden = true;
  });
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    hint.hidden = true;
    receiveFiles([...(event.dataTransfer?.files ?? [])]);
  });
}

/** A file or a picture can be pasted anywhere, and a dump anywhere in the inspector outside a field. */
function mountPasting(): void {
  document.addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    if (files.length > 0) {
      event.preventDefault();
      receiveFiles(files);
    } else if (view.value === "inspector" && !isTextField(event.target)) {
      const text = event.clipboardData?.getData("text/plain");
      if (text) replaceDump(text);
    }
  });
}
