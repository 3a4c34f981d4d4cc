// What the `pruner` bundle exports: see `web/src/pruner/`, where each field is explained.

/** Left, top, right and bottom, in pixels. */
export type Box = [number, number, number, number];

export type Point = [x: number, y: number];

export interface Size {
  width: number;
  height: number;
}

export interface Options {
  format: string;
  remainNodes: boolean;
  noBounds: boolean;
  /** As the user typed it; empty to take the size from the dump. */
  screen: string;
}

export interface Report {
  screen: Size;
  /** Whether the dump holds only a dialog or a menu, so that the screen is larger than `screen`. */
  screenIsGuessed: boolean;
  warnings: string[];
  /** In document order, so that a node's descendants follow it. */
  nodes: TreeNode[];
  fates: Fate[];
  output: string;
  /** For each line of `output`, the node that it stands for. */
  lineNodes: (number | null)[];
  stats: Stats;
}

export interface Stats {
  nodes_in: number;
  nodes_out: number;
  bytes_in: number;
  bytes_out: number;
  steps: { step: string; removed: number }[];
}

export interface TreeNode {
  parent: number | null;
  depth: number;
  class: string;
  id: string;
  text: string;
  description: string;
  bounds: Box | null;
  interactive: boolean;
  /** An index into `Report.fates`. */
  fate: number;
  line: number | null;
  /** Set on an element that no touch can reach. `by` is the node on top, where that is known. */
  cover: { by: number | null } | null;
}

export interface Fate {
  outcome: "kept" | "merged" | "removed";
  label: string;
  explanation: string;
}

export interface Details {
  attributes: [name: string, value: string][];
  locators: { strategy: string; value: string; matches: number }[];
}

/** The `json` format. */
export interface Reading {
  elements: { class: string; text: string; value?: string; flags: string[]; bounds: Box }[];
}

export interface Inspection {
  report(): Report;
  details(node: number): Details | null;
  search(query: string): Uint32Array;
  nodeAt(...box: Box): number | undefined;
  xml(): string;
  free(): void;
}

export interface PrunerBundle {
  Inspection: {
    fromText(text: string, options: Options): Inspection;
  };
  /** Throws if a file of this size would be refused. */
  checkSize(bytes: number): void;
}
