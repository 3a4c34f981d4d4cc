// Files and text that are dropped or pasted anywhere on the page, and which view gets them.

import { openFiles, replaceDump } from "./input";
import { openEpisode } from "./phone/episodes";
import { isModelFile, openCheckpoint } from "./policy/checkpoint";
import { view } from "./state";
import { byId, isTextField } from "./ui/dom";
import { showView } from "./views";

const hints = {
  inspector: "Drop a dump, its screenshot, an episode or a checkpoint",
  phone: "Drop an episode to replay it, or a checkpoint",
};

export function mountFiles(): void {
  mountDropping();
  mountPasting();
}

/** A safetensors file is a checkpoint wherever it lands, and a ZIP file an episode. */
export function receiveFiles(files: File[]): void {
  if (files.some(isModelFile)) return void openCheckpoint(files);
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
    if (entry?.isDirectory) void modelFilesIn(entry as FileSystemDirectoryEntry).then(openCheckpoint);
    else receiveFiles(files);
  });
}

/** The only folder that the page takes is a checkpoint's. */
async function modelFilesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const read = (name: string) =>
    new Promise<File[]>((resolve) => {
      const none = () => resolve([]);
      folder.getFile(name, {}, (entry) => (entry as FileSystemFileEntry).file((file) => resolve([file]), none), none);
    });
  return (await Promise.all(["weights.safetensors", "embedding.safetensors"].map(read))).flat();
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
