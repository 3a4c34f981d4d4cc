// What the `phone` bundle exports: see `web/src/phone/`, where each field is explained.

import type { Action, Decision, Question } from "../policy/types";
import type { Box, Point, Reading, Size } from "../pruner/types";
import type { FingerPath, UsbExports } from "../real/types";

type Bytes = Uint8Array<ArrayBuffer>;

export interface Setup {
  /** A template's name or an instruction. */
  task: string;
  seed: string;
  /** `en` or `zh`, for a template. An instruction has its own. */
  language: string;
}

/** All that an episode starts from. */
export interface Origin extends Setup {
  /** The user's own, as they were then. */
  apps: AppFile[];
}

export interface AppFile {
  stem: string;
  text: string;
}

export interface App {
  id: string;
  name: string | null;
  category: string | null;
  templates: Template[];
}

/** A TOML file, or the files of a `res` folder by their paths in it. Messages use the `name`. */
export type AppSource = { name: string; stem: string } & ({ file: File } | { resources: [string, File][]; locale: string | null });

export interface OwnApp extends App {
  file: AppFile;
  source: AppSource;
  /** Those of a `res` folder. */
  locales: string[];
}

/** Of the font for Chinese. Once it is loaded, this is its file. */
export type FontStage = "downloading" | "failed" | Bytes;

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
  language: string | null;
  reading: string | null;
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
  cause: string | null;
  changes: string[] | null;
  field: string | null;
  /** Why a live episode's Chinese is drawn as strokes. The worker adds it. */
  fontFailure?: string;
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
  needsCjkFont(): boolean;
  redraw(): void;
  save(): Bytes;
  free(): void;
}

export interface PhoneBundle extends UsbExports {
  apps(): App[];
  checkApp(file: AppFile): App;
  resourceLocales(paths: string[]): string[];
  isNeededResource(path: string, locale: string | null): boolean;
  appFromResources(name: string, files: [path: string, text: string][], locale: string | null): string;
  setCjkFont(font: Uint8Array): void;
  openEpisode(file: Uint8Array): Episode;
  Live: { start(origin: Origin): Live };
}
