// What `prune` takes and gives.

import type { Box, Size } from "./geometry.js";

/**
 * - `paper`: the three steps published with MobileRL.
 * - `compact`: short, and loses nothing usable.
 * - `json`: the elements of `compact`.
 * - `mobilerl`, `androidlab`: what those projects' checkpoints read.
 */
export type Format = "paper" | "compact" | "json" | "mobilerl" | "androidlab";

export interface PruneOptions {
  /** The format of `text`. By default `paper`, as on the command line. */
  format?: Format | undefined;
  /** Keeps nodes that are off the screen or outside their parent. It does not change `mobilerl` and `androidlab`. */
  remainNodes?: boolean | undefined;
  /** For `compact` only: starts each line with the element's `id` instead of its box. */
  noBounds?: boolean | undefined;
  /** The screen's size. By default it is measured from the dump. */
  screen?: Size | undefined;
}

export interface Pruned {
  /** What `tapwright prune` prints. */
  text: string;
  /** Those of the `compact` and `json` formats, whatever the format of `text`. */
  elements: ScreenElement[];
  screen: Size;
  /** Reasons why this may not be the screen that you mean, in words for people. */
  warnings: string[];
  stats: Stats;
}

/** A control with its label, or a text that stands alone. */
export interface ScreenElement {
  /** Its index in `elements`. */
  id: number;
  /** The `id` of the nearest element around it. */
  parent: number | null;
  /** The class after its last dot, such as `Button`. */
  class: string;
  /** Its texts, descriptions and hints, joined by ` | `. A field's value comes first, unless it is `empty`. */
  text: string;
  /** Exactly what a field holds, with dots for a password. Where the dump has no hints, this may be the hint. */
  value?: string;
  /** The end of the resource id, for a control without `text`. */
  name?: string;
  flags: Flag[];
  /** Clipped to the screen, unless the element is `offscreen`. A toast has no place, and so all zeros. */
  bounds: Box;
  /** For a `covered` element, the `id` of the control that takes a touch on its middle, if there is one. */
  covered_by?: number;
}

/** `covered`: no touch can reach the element. `empty`: a field without a value. */
export type Flag =
  | "clickable"
  | "long-clickable"
  | "scrollable"
  | "editable"
  | "checkable"
  | "checked"
  | "unchecked"
  | "selected"
  | "password"
  | "disabled"
  | "focused"
  | "offscreen"
  | "empty"
  | "covered";

/** The figures of `tapwright prune --stats`: the dump beside `text`. */
export interface Stats {
  nodesIn: number;
  nodesOut: number;
  bytesIn: number;
  bytesOut: number;
  /** The format's steps in their order, each with the number of nodes that it took out. */
  steps: { step: "visibility" | "function" | "merge" | "structure"; removed: number }[];
}
