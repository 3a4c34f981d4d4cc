// A folder that the user gave, whether dropped or picked.

export interface Directory {
  name: string;
  /** What is directly inside it. */
  list(): Promise<{ files: File[]; folders: Directory[] }>;
}

export function droppedDirectory(folder: FileSystemDirectoryEntry): Directory {
  const list = async () => {
    const reader = folder.createReader();
    const [files, folders]: [File[], Directory[]] = [[], []];
    for (;;) {
      // The entries come a hundred at a time.
      const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      if (entries.length === 0) return { files, folders };
      for (const entry of entries) {
        if (entry.isFile) files.push(...(await fileOf(entry as FileSystemFileEntry)));
        else folders.push(droppedDirectory(entry as FileSystemDirectoryEntry));
      }
    }
  };
  return { name: folder.name, list };
}

/** `all` are the files that a folder picker found, at any depth. */
export function pickedDirectory(all: File[], depth = 0): Directory {
  const pathOf = (file: File) => file.webkitRelativePath.split("/");
  const list = () => {
    const [files, inner] = [[] as File[], new Map<string | undefined, File[]>()];
    for (const file of all) {
      const [name, ...below] = pathOf(file).slice(depth + 1);
      if (below.length === 0) files.push(file);
      else if (!inner.get(name)?.push(file)) inner.set(name, [file]);
    }
    return Promise.resolve({ files, folders: [...inner.values()].map((own) => pickedDirectory(own, depth + 1)) });
  };
  return { name: (all[0] && pathOf(all[0])[depth]) ?? "", list };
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
