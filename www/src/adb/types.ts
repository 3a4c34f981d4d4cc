// What `adb.js` exports. The rest of the page imports nothing else of this folder, which loads at "Connect phone".

import type { Action } from "../policy/types";
import type { Point, Reading, Size } from "../pruner/types";

/** A screenshot, as its file and its pixels. */
export interface Shot {
  file: Blob;
  pixels: ImageData;
}

/** One look at the phone. */
export interface Look {
  size: Size;
  /** A blank stand-in where `elements` is null. */
  xml: string;
  /** Null if the phone gave no dump. */
  elements: Reading["elements"] | null;
  shot: Shot | null;
  /** The name of the app in front. */
  app: string | null;
  /** The text field that has the focus. */
  field: Reading["elements"][number] | undefined;
  warnings: string[];
  /** Why the typing before this look did nothing, if the two screens show that. */
  untyped: string | undefined;
}

/** An action, with the two ends of a swipe. */
export interface Move {
  action: Action;
  path: [start: Point, end: Point] | null;
}

export interface RealPhone {
  name: string;
  /** Resolves when it is unplugged or closed. */
  gone: Promise<void>;
  look(): Promise<Look>;
  /** The names that Launch takes. */
  apps(): Promise<string[]>;
  /** Acts on the screen of the last look. If the phone cannot, it gives the reason in words for the model. */
  carryOut(move: Move): Promise<string | undefined>;
  close(): Promise<void>;
}

/** The pruner's view of a dump, or why it is none. */
export type ReadDump = (xml: string, size: Size) => Promise<Reading | string>;

export interface Connecting {
  readDump: ReadDump;
  /** Called when the phone starts to ask its owner for leave. */
  onAsking: () => void;
  signal: AbortSignal;
}

export interface AdbScript {
  connect: (device: USBDevice, connecting: Connecting) => Promise<RealPhone>;
}
