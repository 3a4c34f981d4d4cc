// Holds the parsed dump, away from the page's thread.

import { expose } from "comlink";
import { readText } from "../read-text";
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

function textOf(file: Blob): Promise<string> {
  pruner().checkSize(file.size);
  return readText(file);
}

const asJson: Options = { format: "json", remainNodes: false, noBounds: false, screen: "" };

const api = {
  async load(onProgress: (progress: Progress) => void) {
    const [module] = await download(filesOf("pruner"), { waitForBuild: true, onProgress });
    bundle = await instantiate<PrunerBundle>("pruner", module);
  },

  async inspect(source: Source, options: Options) {
    inspection?.free();
    inspection = undefined;
    inspection = pruner().Inspection.fromText(typeof source === "string" ? source : await textOf(source), options);
    return inspection.report();
  },

  async isDump(file: Blob): Promise<boolean> {
    try {
      pruner().Inspection.fromText(await textOf(file), asJson).free();
      return true;
    } catch {
      return false;
    }
  },

  xml: () => inspection?.xml() ?? "",
  details: (node: number) => inspection?.details(node) ?? null,
  search: (query: string) => inspection?.search(query) ?? new Uint32Array(),
  nodeAt: (box: Box) => inspection?.nodeAt(...box) ?? null,
};

export type PrunerWorker = typeof api;

expose(api);
