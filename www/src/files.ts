// Files and text that are dropped or pasted anywhere on the page, and which view gets them.

import { openFiles, replaceDump } from "./input";
import { openModel } from "./models/choice";
import { droppedFolder, looseFiles } from "./models/folder";
import { isModelFile } from "./models/local";
import { openEpisode } from "./phone/episodes";
import { view } from "./state";
import { byId, isTextField } from "./ui/dom";
import { showView } from "./views";

const hints = {
  inspector: "Drop a dump, its screenshot, an episode or a model",
  phone: "Drop an episode to replay it, or a model",
};

export function mountFiles(): void {
  mountDropping();
  mountPasting();
}

/** A safetensors file is a model wherever it lands, and a ZIP file an episode. */
export function receiveFiles(files: File[]): void {
  if (files.some(isModelFile)) return void openModel(looseFiles(files));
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
    const files = [...(event.dataTransfer?.files ?? [])];
    const entry = event.dataTransfer?.items[0]?.webkitGetAsEntry();
    // The only folder that the page takes is a model's.
    if (entry?.isDirectory) void openModel(droppedFolder(entry as FileSystemDirectoryEntry));
    else receiveFiles(files);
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
