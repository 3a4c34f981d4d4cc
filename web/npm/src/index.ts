export type { Box, Size } from "./geometry.js";
export type { Bytes, Dump } from "./input.js";
export { prune } from "./prune.js";
export type { Flag, Format, Pruned, PruneOptions, ScreenElement, Stats } from "./pruned.js";
