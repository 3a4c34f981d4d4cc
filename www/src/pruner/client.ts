// Keeps `report` in step with `source` and `options`, and asks the pruner's worker about the current dump.

import { computed, effect, signal } from "@preact/signals-core";
import { proxy, type Remote } from "comlink";
import { isSameKey } from "../keyed";
import { isPruned, opening, options, pruning, pruningKey, source, type Opening } from "../state";
import { messageOf } from "../ui/text";
import type { Progress } from "../wasm/download";
import { LazyWorker } from "../wasm/lazy-worker";
import type { Report, TreeNode } from "./types";
import type { PrunerWorker } from "./worker";

const isBeingBuilt = signal(false);

/** What the pruner is doing while its answer is out of date. */
export const activity = computed(() => {
  if (isPruned.value) return null;
  return isBeingBuilt.value ? "The pruner is still being built. It will start by itself." : "Pruning…";
});

const onProgress = ({ stage }: Progress) => {
  isBeingBuilt.value = stage === "building";
};
const worker = new LazyWorker<PrunerWorker>("pruner-worker.js", (api) => api.load(proxy(onProgress)));

/** Calls the pruner, starting it first if it is not running. */
export function askPruner<T>(use: (api: Remote<PrunerWorker>) => Promise<T>): Promise<T> {
  return worker.call(use);
}

/**
 * For an effect: asks about the dump on show, and hands over the answer unless the effect has run again by then.
 * While the worker holds another dump than the views do, it waits. Return its result from the effect.
 */
export function askAboutShown<T>(ask: (api: Remote<PrunerWorker>) => Promise<T>, use: (answer: T) => void): () => void {
  let isWanted = true;
  if (isPruned.value) void askPruner(ask).then((answer) => isWanted && use(answer));
  return () => (isWanted = false);
}

let working: Promise<void> | undefined;

export function startPruning(): void {
  effect(() => {
    pruningKey();
    // Outside the effect, which would otherwise follow whatever the work reads.
    working ??= Promise.resolve().then(work);
  });
}

/** Resolves once `report` describes the current input. */
export async function pruned(): Promise<void> {
  while (working) await working;
}

/** Changes that are made while the worker is busy replace one another. */
async function work(): Promise<void> {
  for (;;) {
    const [key, dump, settings] = [pruningKey(), source.value, options.value];
    const result = dump === "" ? null : await askPruner((api) => api.inspect(dump, settings)).catch(messageOf);
    if (!isSameKey(key, pruningKey())) continue;
    const [report, refusal] = typeof result === "string" ? [null, result] : [result, null];
    working = undefined;
    pruning.value = { key, report, refusal, numbering: numberingOf(report) };
    return;
  }
}

/** Of the last dump that could be read: an edit often passes through text that cannot. */
let numbered: { opening?: Opening; nodes: TreeNode[] } = { nodes: [] };

function numberingOf(report: Report | null): object {
  if (!report) return numbered;
  const { nodes } = report;
  const isInPlace = (node: TreeNode, index: number) =>
    node.parent === nodes[index]?.parent && node.class === nodes[index].class;
  const holds = numbered.opening === opening.value && numbered.nodes.length === nodes.length;
  if (!holds || !numbered.nodes.every(isInPlace)) numbered = { opening: opening.value, nodes };
  return numbered;
}
