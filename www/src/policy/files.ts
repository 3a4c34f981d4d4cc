// Reading a pretrained model's files inside the worker, a piece at a time, so that the weights are never held whole.

import { digestOf } from "../digest";
import { damage } from "../models/damage";
import type { ModelFile } from "../models/types";
import type { FileSource, VlmBundle } from "./types";

/** Only workers have it, and so TypeScript's `dom` library lacks it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const pieceSize = 8 << 20;

export function sourceOf(files: ModelFile[]): FileSource {
  const contents = new Map(files.map(({ name, content }) => [name, content]));
  return {
    size: (name) => contents.get(name)?.size,
    read(name, start, end) {
      try {
        const content = contents.get(name) ?? new Blob();
        return new Uint8Array(new FileReaderSync().readAsArrayBuffer(content.slice(start, end)));
      } catch (cause) {
        throw new Error(`${name} could not be read. If it has changed or moved, open it again`, { cause });
      }
    },
  };
}

/** Fails unless each file that has a hash matches it. */
export async function checkHashes(
  files: ModelFile[],
  { Sha256 }: VlmBundle,
  onProgress: (done: number, total: number) => void,
): Promise<void> {
  const total = files.reduce((sum, { content, hash }) => sum + (hash ? content.size : 0), 0);
  let done = 0;
  const read = async (piece: Blob) => {
    const bytes = new Uint8Array(await piece.arrayBuffer());
    onProgress((done += bytes.length), total);
    return bytes;
  };

  // The browser's own digests take their input only as a whole.
  async function sha256(content: Blob): Promise<string> {
    const hasher = new Sha256();
    for (let start = 0; start < content.size; start += pieceSize) {
      hasher.update(await read(content.slice(start, start + pieceSize)));
    }
    return hasher.hex();
  }

  async function gitId(content: Blob): Promise<string> {
    return digestOf("SHA-1", await read(new Blob([`blob ${content.size}\0`, content])));
  }

  for (const { name, content, hash } of files) {
    if (!hash) continue;
    const found = await (hash.algorithm === "sha256" ? sha256 : gitId)(content).catch(() => {
      throw damage(`${name} cannot be read`);
    });
    if (found !== hash.hex) throw damage(`${name} does not match its hash`);
  }
}
