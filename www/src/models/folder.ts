// The files that the user gave for a model, whether picked or dropped, loose or as a folder.

import type { Directory } from "../directory";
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

export async function modelFolder(folder: Directory): Promise<Folder> {
  const { name } = folder;
  return isCacheFolder(name) ? modelInCache(name, await filesIn(folder, 2)) : { name, files: await filesIn(folder, 0) };
}

/** A copy, since training may replace the file while the page is open. */
export async function snapshot(file: File): Promise<Blob> {
  return new Blob([await file.arrayBuffer()]);
}

async function filesIn(folder: Directory, depth: number): Promise<File[]> {
  const { files, folders } = await folder.list();
  const inner = await Promise.all(depth > 0 ? folders.map((it) => filesIn(it, depth - 1)) : []);
  return [...files, ...inner.flat()];
}
