// The `nano-cpu` bundle: see `web/src/nano.rs`. `build.js` writes the script.

import type { Decision } from "../decision.js";

/** Only the bundle reads it. */
export type ScreenSummary = object;

export interface Context {
  app: string | undefined;
  apps: string[];
  history: unknown[];
  previous: string | undefined;
  /** Of the last steps of the history. */
  earlier_screens: ScreenSummary[];
}

export interface Model {
  act(
    dump: string,
    screenshot: Uint8Array | undefined,
    task: string,
    size: string | undefined,
    context: Context,
  ): Promise<Decision>;
}

export interface Glue {
  default(options: { module_or_path: Uint8Array }): Promise<unknown>;
  Nano: { load(embedding: Uint8Array, weights: Uint8Array): Promise<Model> };
  summarise(dump: string, size: string | undefined): ScreenSummary;
}

export function createGlue(): Glue;
