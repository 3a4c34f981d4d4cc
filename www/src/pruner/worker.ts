// Holds the parsed dump, away from the page's thread.

import { expose } from "comlink";
import type { Source } from "../state";
import { filesOf, instantiate } from "../wasm/bundle";
import { download, type Progress } from "../wasm/download";
import type { Box, Inspection, Options, PrunerBundle } from "./types";

let bundle: PrunerBundle | undefined;
let inspection: Inspection | undefined;

function pruner(): PrunerBundle {
  if (!bundle) throw new Error("The pruner is not loaded.");
  return bundle;
}

/** One byte past the limit is enough to be refused, however large the file is. */
async function read(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, pruner().maxBytes() + 1).arrayBuffer());
}

const api = {
  async load(onProgress: (progress: Progress) => void) {
    const [module] = await download(filesOf("pruner"), { waitForBuild: true, onProgress });
    bundle = await instantiate<PrunerBundle>("pruner", module);
  },

  async inspect(source: Source, options: Options) {
    inspection?.free();
    inspection = undefined;
    inspection =
      typeof source === "string"
        ? pruner().Inspection.fromText(source, options)
        : pruner().Inspection.fromBytes(await read(source), options);
    return inspection.report();
  },

  xml: () => inspection?.xml() ?? "",
  details: (node: number) => inspection?.details(node) ?? null,
  search: (query: string) => inspection?.search(query) ?? new Uint32Array(),
  nodeAt: (box: Box) => inspection?.nodeAt(...box) ?? null,
};

export type PrunerWorker = typeof api;

expose(api);
