// What the `nano` and `vlm` bundles export: see `web/src/nano.rs` and `web/src/vlm.rs`.

import type { Box, Point } from "../pruner/types";

export type Backend = "cpu" | "webgpu";

export interface Action {
  name: string;
  /** In pixels. */
  element?: Box | null;
  /** Where a touch lands: a pixel that reaches its element, which the box's centre may not. */
  point?: Point;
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
  /** Set where the policy has probabilities, and thinks its best choice more likely wrong than right. */
  unsure?: true;
  /** Best first, the chosen one included. */
  choices: Choice[];
  /** Set where the model wants the user's consent first, as before a payment. */
  question?: string;
  /** What was left out of a prompt that was too long. */
  warnings?: string[];
  /** Why the action did nothing, where it was carried out and the phone knows that. */
  no_effect?: string;
}

/** What a turn of an episode has beyond its screen and its task. */
export interface Context {
  app: string | null;
  apps: string[];
  history: Decision[];
  /** The dump of the screen before this one. */
  previous: string | null;
  /** The screen that each decision of the history was made on. */
  earlier_screens: ScreenSummary[];
}

/** Only the bundles read it. */
export type ScreenSummary = object;

export interface Question {
  dump: string;
  screenshot: Blob | undefined;
  task: string;
  /** The screen's size, where it is known better than from the dump. */
  size: string | undefined;
  context?: Context;
}

/** How a pretrained model's step is going. `text` is the whole reply so far. */
export type StepEvent =
  | { stage: "looking" | "reading"; done: number; total: number }
  | { stage: "writing"; text: string; tokens: number };

export interface Actor {
  /** `nano` reports no events. */
  act(
    dump: string,
    screenshot: Uint8Array | undefined,
    task: string,
    size: string | undefined,
    context: Context | undefined,
    onEvent: (event: StepEvent) => void,
  ): Promise<Decision>;
}

export interface NanoBundle {
  Nano: { load(embedding: Uint8Array, weights: Uint8Array): Promise<Actor> };
}

export interface FileSource {
  size(name: string): number | undefined;
  read(name: string, start: number, end: number): Uint8Array;
}

export interface VlmBundle {
  Sha256: new () => { update(bytes: Uint8Array): void; hex(): string };
  Vlm: { load(files: FileSource, onProgress: (done: number, total: number) => void): Promise<Actor> };
}
