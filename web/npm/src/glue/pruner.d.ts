// The part of the `pruner` bundle that the package uses: see `web/src/pruner.rs`. `build.js` writes the script.

import type { Format, Stats } from "../pruned.js";

export interface Settings {
  format: Format;
  remainNodes: boolean;
  noBounds: boolean;
  /** `WIDTHxHEIGHT`, or empty. */
  screen: string;
}

export interface Report {
  output: string;
  stats: { nodes_in: number; nodes_out: number; bytes_in: number; bytes_out: number; steps: Stats["steps"] };
}

export interface Glue {
  initSync(options: { module: WebAssembly.Module }): unknown;
  checkSize(bytes: number): void;
  Inspection: { fromText(text: string, settings: Settings): { report(): Report; free(): void } };
}

export function createGlue(): Glue;
