// What the `phone` bundle exports: see `web/src/phone/`, where each field is explained.

import type { Action, Decision, Question } from "../policy/types";
import type { Point, Reading, Size } from "../pruner/types";

type Bytes = Uint8Array<ArrayBuffer>;

export interface Template {
  name: string;
  split: string;
  needsPixels: boolean;
  deadEnd: boolean;
}

export interface Screen {
  size: Size;
  app: string | null;
  /** A PNG file. */
  picture: Bytes | null;
  dumpBytes: number;
  /** One line for each of the `elements`. */
  pruned: string;
  elements: Reading["elements"];
}

export interface Move {
  decision: Decision;
  player: string | null;
  path: [start: Point, end: Point] | null;
}

export interface Episode {
  instruction: string;
  template: string | null;
  whyUnscored: string | null;
  seed: string | null;
  playedBy: string | null;
  apps: string[];
  steps: Move[];
  /** The screen before each step, then the one after the last. */
  screens: Screen[];
  over: boolean;
  success: boolean | null;
  shortfall: string | null;
}

export type Gesture = { action: Action } | { drag: [start: Point, end: Point] };

export interface Live {
  /** Of the screens it holds only the newest. */
  view(): Episode;
  turn(): Omit<Question, "screenshot"> & { screenshot: Bytes };
  ask(policy: string): Move;
  adopt(decision: Decision, player: string): Move;
  advance(decision: Decision, player: string): void;
  perform(gesture: Gesture): void;
  undo(): void;
  save(): Bytes;
  free(): void;
}

export interface PhoneBundle {
  templates(): Template[];
  openEpisode(file: Uint8Array): Episode;
  fingerPath(action: Action, screen: Size): Move["path"];
  Live: { start(task: string, seed: string): Live };
}
