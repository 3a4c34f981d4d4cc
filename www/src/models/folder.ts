// The files that the user gave for a model, whether picked or dropped, loose or as a folder.

import { isCacheFolder, modelInCache } from "./hub-cache";

export interface Folder {
  /** Loose files have none. */
  name: string | undefined;
  /** Without those of its subfolders, where a run keeps its earlier checkpoints. */
  files: File[];
}

export function looseFiles(files: File[]): Promise<Folder> {
  return Promise.resolve({ name: undefined, files });
}

/** `files` are all that a folder picker found, at any depth. */
export async function pickedFolder(files: File[]): Promise<Folder> {
  const pathOf = (file: File) => file.webkitRelativePath.split("/");
  const [name = ""] = files[0] ? pathOf(files[0]) : [];
  if (isCacheFolder(name)) return modelInCache(name, files);
  return { name, files: files.filter((file) => pathOf(file).length === 2) };
}

export async function droppedFolder(folder: FileSystemDirectoryEntry): Promise<Folder> {
  const { name } = folder;
  return isCacheFolder(name) ? modelInCache(name, await filesIn(folder, 2)) : { name, files: await filesIn(folder, 0) };
}

/** A copy, since training may replace the file while the page is open. */
export async function snapshot(file: File): Promise<Blob> {
  return new Blob([await file.arrayBuffer()]);
}

async function filesIn(folder: FileSystemDirectoryEntry, depth: number): Promise<File[]> {
  const reader = folder.createReader();
  const files: File[] = [];
  for (;;) {
    // The entries come a hundred at a time.
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const entry of entries) {
      if (entry.isFile) files.push(...(await fileOf(entry as FileSystemFileEntry)));
      else if (depth > 0) files.push(...(await filesIn(entry as FileSystemDirectoryEntry, depth - 1)));
    }
  }
}

/** None if it has gone since it was listed, as a running training's temporary files do. */
function fileOf(entry: FileSystemFileEntry): Promise<File[]> {
  return new Promise((resolve) =>
    entry.file(
      (file) => resolve([file]),
      () => resolve([]),
    ),
  );
}
