// The page's end of the policy's worker. There is one, which the views use in turn: a tab has room for only one
// pretrained model.

import { proxy, type Remote } from "comlink";
import { model } from "../models/state";
import type { Model } from "../models/types";
import { untilAborted } from "../waiting";
import { WorkerHandle } from "../wasm/worker-handle";
import type { Backend, Question } from "./types";
import type { Answer, PolicyWorker, WorkerStage } from "./worker";

export type Stage = WorkerStage | { stage: "waiting" | "starting" | "prompting" } | { stage: "thinking" };

export interface Caller {
  /** A step does not yield, so aborting it stops the worker, and the next one loads the model again. */
  signal: AbortSignal;
  onStage: (stage: Stage) => void;
}

export interface Setup {
  model: Model;
  backend: Backend;
  waitForBuild: boolean;
}

type Worker = WorkerHandle<PolicyWorker>;

let held: (Setup & { worker: Worker }) | undefined;
let turns = 0;
let lastTurn: Promise<unknown> = Promise.resolve();

const unload = () => held?.worker.stop();

// Gives the memory back at once.
model.subscribe((now) => {
  if (now !== held?.model) unload();
});

/** Does `work`, which may call `load` and `answer`, once all earlier work has ended. */
export async function inTurn<T>({ signal, onStage }: Caller, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  if (turns++ > 0) onStage({ stage: "waiting" });
  const turn = lastTurn.then(async () => {
    signal.addEventListener("abort", unload);
    try {
      signal.throwIfAborted();
      return await work();
    } finally {
      signal.removeEventListener("abort", unload);
      turns -= 1;
    }
  });
  lastTurn = turn.catch(() => undefined);
  return untilAborted(turn, signal);
}

/** Takes a worker that has loaded `setup` already for the next answers, if its model is still the one in use. */
export async function adopt(setup: Setup, worker: Worker): Promise<void> {
  await inTurn({ signal: new AbortController().signal, onStage: () => undefined }, () => {
    if (setup.model === model.value) {
      unload();
      held = { ...setup, worker };
    } else {
      worker.stop();
    }
    return Promise.resolve();
  });
}

export async function load(setup: Setup, caller: Caller): Promise<Worker> {
  caller.signal.throwIfAborted();
  if (held?.worker.alive && held.model === setup.model && held.backend === setup.backend) return held.worker;
  unload();
  caller.onStage({ stage: "starting" });
  const { worker } = (held = { ...setup, worker: new WorkerHandle<PolicyWorker>("policy-worker.js") });
  try {
    await call(worker, caller, (api, onStage) => api.load(setup, onStage));
    return worker;
  } catch (error) {
    worker.stop();
    throw error;
  }
}

export async function answer(setup: Setup, question: Question, caller: Caller): Promise<Answer> {
  const worker = await load(setup, caller);
  caller.onStage({ stage: setup.model?.kind === "pretrained" ? "prompting" : "thinking" });
  try {
    return await call(worker, caller, (api, onStage) => api.act(question, onStage));
  } catch (error) {
    // Only a new worker gets a new device.
    if (setup.backend === "webgpu") worker.stop();
    throw error;
  }
}

async function call<T>(
  worker: Worker,
  { onStage }: Caller,
  use: (api: Remote<PolicyWorker>, onStage: (stage: WorkerStage) => void) => Promise<T>,
): Promise<T> {
  // Stages have a channel of their own, and its last messages can arrive after the result.
  let pending = true;
  const report = proxy((stage: WorkerStage) => {
    if (pending) onStage(stage);
  });
  try {
    return await worker.call((api) => use(api, report));
  } finally {
    pending = false;
  }
}
