// Keeps `report` in step with `source` and `options`, and asks the pruner's worker about the current dump.

import { batch, effect } from "@preact/signals-core";
import { proxy, type Remote } from "comlink";
import { activity, hovered, options, refusal, report, selected, source, type Source } from "../state";
import { messageOf } from "../ui/text";
import type { Progress } from "../wasm/download";
import { LazyWorker } from "../wasm/lazy-worker";
import type { Options, Report } from "./types";
import type { PrunerWorker } from "./worker";

const onProgress = ({ stage }: Progress) => {
  if (stage === "building") activity.value = "The pruner is still being built. It will start by itself.";
};
const worker = new LazyWorker<PrunerWorker>("pruner-worker.js", (api) => api.load(proxy(onProgress)));

/** Calls the pruner, starting it first if it is not running. */
export function askPruner<T>(use: (api: Remote<PrunerWorker>) => Promise<T>): Promise<T> {
  return worker.call(use);
}

/** The newest input. Changes made while the worker is busy replace one another. */
let waiting: [Source, Options] | undefined;
let working: Promise<void> | undefined;

export function startPruning(): void {
  effect(() => {
    waiting = [source.value, options.value];
    working ??= work().finally(() => (working = undefined));
  });
}

/** Resolves once `report` describes the current input. */
export async function pruned(): Promise<void> {
  await working;
}

async function work(): Promise<void> {
  activity.value = "Pruning…";
  while (waiting) {
    const [dump, settings] = waiting;
    waiting = undefined;
    try {
      show(dump === "" ? null : await askPruner((api) => api.inspect(dump, settings)), null);
    } catch (error) {
      show(null, messageOf(error));
    }
  }
  activity.value = null;
}

function show(next: Report | null, error: string | null): void {
  // The dump has changed meanwhile: this answer would flash past, beside a picture that is not its own.
  if (waiting) return;
  batch(() => {
    // With the same nodes it is the same screen, edited or in another format, and the selection still holds.
    if (next?.nodes.length !== report.peek()?.nodes.length) selected.value = null;
    hovered.value = null;
    report.value = next;
    refusal.value = error;
  });
}
