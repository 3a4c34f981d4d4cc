// What the `nano` bundles export: see `web/src/nano.rs`.

import type { Box } from "../pruner/types";

export type Backend = "cpu" | "webgpu";

export interface Action {
  name: string;
  /** In pixels. */
  element?: Box | null;
  text?: string;
  direction?: string;
  dist?: string;
  app?: string;
  message?: string;
  /** Of an unreadable reply. */
  cause?: string;
}

export interface Choice {
  /** As in the reply, such as `do(action="Back")`. */
  call: string;
  action: Action;
  label: string | null;
  probability: number;
}

export interface Decision {
  reply: string;
  action: Action;
  label: string | null;
  log_probability: number;
  /** Best first, the chosen one included. */
  choices: Choice[];
}

/** What a turn of an episode has beyond its screen and its task. */
export interface Context {
  app: string | null;
  apps: string[];
  history: Decision[];
  /** The dump of the screen before this one. */
  previous: string | null;
}

/** A user's own model. Without an embedding of its own it runs on the shipped one. */
export interface Checkpoint {
  name: string;
  weights: Blob;
  embedding: Blob | undefined;
}

export interface Question {
  dump: string;
  screenshot: Blob | undefined;
  task: string;
  /** The screen's size, where it is known better than from the dump. */
  size: string | undefined;
  context?: Context;
}

export interface Nano {
  act(
    dump: string,
    screenshot: Uint8Array | undefined,
    task: string,
    size: string | undefined,
    context: Context | undefined,
  ): Promise<Decision>;
}

export interface NanoBundle {
  Nano: { load(embedding: Uint8Array, weights: Uint8Array): Promise<Nano> };
}
