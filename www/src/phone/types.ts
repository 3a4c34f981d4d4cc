// What the `phone` bundle exports: see `web/src/phone/`, where each field is explained.

import type { Action, Decision, Question } from "../policy/types";
import type { Box, Point, Reading, Size } from "../pruner/types";
import type { FingerPath, UsbExports } from "../real/types";

type Bytes = Uint8Array<ArrayBuffer>;

export interface Setup {
  /** A template's name or an instruction. */
  task: string;
  seed: string;
}

export interface Template {
  name: string;
  split: string;
  needsPixels: boolean;
  deadEnd: boolean;
}

export type Mishap = "droppedTap" | "loading" | "popUp";
export type Ending = "finished" | "gave_up" | "loop" | "step_limit" | "unreadable";

export interface Screen {
  size: Size;
  app: string | null;
  /** A PNG file. */
  picture: Bytes | null;
  dumpBytes: number;
  /** One line for each of the `elements`. */
  pruned: string;
  elements: Reading["elements"];
  keyboard: Box | null;
  mishap: Mishap | null;
}

export interface Move {
  decision: Decision;
  player: string | null;
  path: FingerPath | null;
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
  ended: Ending | null;
  success: boolean | null;
  shortfall: string | null;
  field: string | null;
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
  edit(erased: number, added: string): boolean;
  undo(): void;
  save(): Bytes;
  free(): void;
}

export interface PhoneBundle extends UsbExports {
  templates(): Template[];
  openEpisode(file: Uint8Array): Episode;
  Live: { start(task: string, seed: string): Live };
}
