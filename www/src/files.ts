// Files and text that are dropped or pasted anywhere on the page, and which view gets them.

import { droppedDirectory, type Directory } from "./directory";
import { kindOf, type FileKind } from "./file-kind";
import { openFiles, replaceDump } from "./input";
import { openModel } from "./models/choice";
import { looseFiles, modelFolder } from "./models/folder";
import { isCacheFolder } from "./models/hub-cache";
import { isModelFile } from "./models/local";
import { isOfBase } from "./models/names";
import { isPiece } from "./pasted";
import { isAppFile, resFolderOf, sourceOf, sourcesIn } from "./phone/app-sources";
import { openEpisode } from "./phone/episodes";
import { openApps } from "./phone/own-apps";
import { askPruner } from "./pruner/client";
import { view } from "./state";
import { byId, isTextField } from "./ui/dom";
import { toast } from "./ui/toast";
import { showView } from "./views";

const hints = {
  inspector: "Drop a dump, its screenshot, an episode, an app or a model",
  phone: "Drop an episode to replay it, an app's file or res folder, or a model",
};

export function mountFiles(): void {
  mountDropping();
  mountPasting();
}

/** Hands each file to the part of the page that reads its kind. */
export async function receiveFiles(files: File[], folders: Directory[] = []): Promise<void> {
  // A training run's weights come with its `settings.toml`.
  const appFiles = files.some(isModelFile) ? [] : files.filter(isAppFile);
  const areForApps = await Promise.all(folders.map((folder) => isForApps(folder).catch(() => false)));
  const appFolders = folders.filter((_, index) => areForApps[index]);
  if (appFiles.length + appFolders.length > 0) {
    showView("phone");
    const sources = Promise.all(appFolders.map(sourcesIn)).then((found) => [...appFiles.map(sourceOf), ...found.flat()]);
    // What came with a faulty app would take its message away.
    if (!(await openApps(sources))) return;
  }
  await receiveOthers(
    files.filter((file) => !appFiles.includes(file)),
    folders.filter((folder) => !appFolders.includes(folder)),
  );
}

/** On the phone's half, a folder that is no model's is meant for apps, and is told why it has none. */
async function isForApps(folder: Directory): Promise<boolean> {
  if (await resFolderOf(folder)) return true;
  const { files } = await folder.list();
  if (isCacheFolder(folder.name) || files.some(({ name }) => /(\.safetensors|\.jsonl|config\.json)$/i.test(name))) return false;
  // A snapshot in the hub's cache looks empty, since it holds only links.
  return files.some(isAppFile) || (view.value === "phone" && files.length > 0);
}

async function receiveOthers(files: File[], folders: Directory[]): Promise<void> {
  const hasModel = folders.length > 0 || files.some(isModelFile);
  const kinds = await Promise.all(files.map((file) => (hasModel ? kindBesideModel(file) : kindOf(file))));
  const only = (kind: FileKind | "model") => files.filter((_, index) => kinds[index] === kind);
  const [ofModel, episodes, pictures, dumps] = [only("model"), only("episode"), only("picture"), only("other")];

  if (hasModel) void openModel(...folders.map(modelFolder), ...(ofModel.some(isModelFile) ? [looseFiles(ofModel)] : []));
  // On the phone's half, a lone file is meant as an episode, and is told why it is none.
  if (view.value === "phone" && !hasModel && episodes.length === 0) return openEpisode(files);
  if (dumps.length + pictures.length > 0) {
    if (episodes.length === 0) showView("inspector");
    void openFiles(dumps, pictures);
  }
  if (episodes.length > 0) {
    showView("phone");
    await openEpisode(episodes);
  }
}

/** A model comes with settings, logs and notes, none of which may take the place of the open dump. */
async function kindBesideModel(file: File): Promise<FileKind | "model"> {
  if (isModelFile(file) || isOfBase(file.name)) return "model";
  const kind = await kindOf(file);
  if (kind !== "other" || /\.(xml|uix)$/i.test(file.name)) return kind;
  return (await askPruner((api) => api.isDump(file)).catch(() => false)) ? "other" : "model";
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
    const [files, folders]: [File[], Directory[]] = [[], []];
    for (const item of event.dataTransfer?.items ?? []) {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      if (entry?.isDirectory) folders.push(droppedDirectory(entry as FileSystemDirectoryEntry));
      else if (file) files.push(file);
    }
    void receiveFiles(files, folders);
  });
}

/** A file or a picture can be pasted anywhere, and a dump anywhere in the inspector outside a field. */
function mountPasting(): void {
  document.addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    if (files.length > 0) {
      event.preventDefault();
      void receiveFiles(files);
    } else if (view.value === "inspector" && !isTextField(event.target)) {
      const text = event.clipboardData?.getData("text/plain");
      if (!text) return;
      // Out here a paste cannot be undone, so a stray word must not cost the user their dump.
      if (isPiece(text)) toast("That is no dump, so nothing was pasted.");
      else replaceDump(text);
    }
  });
}
