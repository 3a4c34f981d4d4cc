// Chooses a back end for the model, and falls back when WebGPU fails.

import { signal } from "@preact/signals-core";
import { isDamage } from "../models/damage";
import { model } from "../models/state";
import type { Model } from "../models/types";
import { messageOf } from "../ui/text";
import { wasStopped } from "../wasm/worker-handle";
import { findAdapter, hasGpu } from "./adapter";
import { answer, inTurn, load, type Caller, type Setup } from "./host";
import { raceOnce, raceResult } from "./race";
import type { Backend, Question } from "./types";
import type { Answer } from "./worker";

export type Preference = Backend | "auto";

/** Where the model runs, and why there. */
export interface Placement {
  backend: Backend;
  /** The adapter's name, or why WebGPU was passed over. */
  note: string | null;
  /** The error that made it leave WebGPU. */
  failure?: string;
}

export interface Step extends Answer {
  placement: Placement;
}

/** The inspector's "Run on". */
export const runOn = signal<Preference>("auto");

/** The model that failed on WebGPU and ran on wasm SIMD. It stays there until "Run on" is set anew. */
let fallen: { model: Model; placement: Placement } | undefined;
runOn.subscribe(() => (fallen = undefined));

/** The answer of the model in use. If another takes its place meanwhile, that one is asked. */
export async function act(question: Question, preference: Preference, caller: Caller): Promise<Step> {
  try {
    return await inTurn(caller, async () => {
      const [first, asked] = [await place(preference), model.value];
      const step = await withFallback(first, preference, asked, async (setup, placement) => ({
        ...(await answer(setup, question, caller)),
        placement,
      }));
      if (preference === "auto" && asked?.kind !== "pretrained" && (await hasGpu())) raceOnce(asked, question);
      return step;
    });
  } catch (error) {
    if (wasStopped(error) && !caller.signal.aborted) return act(question, preference, caller);
    throw error;
  }
}

/** Makes `candidate` the model in use, if it loads. */
export function switchTo(candidate: Model, caller: Caller): Promise<void> {
  // That WebGPU is missing is no reason to refuse a model.
  const preference = runOn.value === "cpu" ? "cpu" : "auto";
  return inTurn(caller, async () => {
    await withFallback(await place(preference, candidate), preference, candidate, (setup) => load(setup, caller));
    model.value = candidate;
  });
}

async function withFallback<T>(
  first: Placement,
  preference: Preference,
  model: Model,
  work: (setup: Setup, placement: Placement) => Promise<T>,
): Promise<T> {
  const workOn = (placement: Placement, waitForBuild: boolean) =>
    work({ model, backend: placement.backend, waitForBuild }, placement);
  if (preference !== "auto" || first.backend !== "webgpu") return workOn(first, true);
  if (fallen?.model === model) return workOn(fallen.placement, true);
  try {
    // The WebGPU bundles are the last to be built: do not wait for one where wasm SIMD will do.
    return await workOn(first, false);
  } catch (error) {
    if (wasStopped(error) || isDamage(error)) throw error;
    fallen = { model, placement: { backend: "cpu", note: null, failure: messageOf(error) } };
    return workOn(fallen.placement, true).catch((again: unknown) => {
      // Both failed, so WebGPU was not the cause and gets the next question.
      if (!wasStopped(again)) fallen = undefined;
      throw again;
    });
  }
}

/** Where a preference leads in this browser. Nothing is downloaded to find out. */
export async function place(preference: Preference, runs: Model = model.peek()): Promise<Placement> {
  if (preference === "cpu") return { backend: "cpu", note: null };
  const adapter = await findAdapter();
  if (preference === "webgpu") {
    if (!adapter) throw new Error("This browser offers no WebGPU adapter. Run on Automatic or wasm SIMD instead.");
    return { backend: "webgpu", note: adapter.software ? `${adapter.name}, in software` : adapter.name };
  }
  if (!adapter) return { backend: "cpu", note: "no WebGPU adapter" };
  if (adapter.software) return { backend: "cpu", note: "the WebGPU adapter is software only" };
  if (runs?.kind === "pretrained") return { backend: "webgpu", note: adapter.name };
  const { winner = "cpu", note = "WebGPU has not been measured yet" } = raceResult() ?? {};
  return { backend: winner, note };
}
