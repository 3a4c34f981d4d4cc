// Holds the model on one back end, away from the page's thread.

import { expose } from "comlink";
import type { Checkpoint, Pretrained } from "../models/types";
import { filesOf, instantiate, nanoFiles } from "../wasm/bundle";
import { download, type DownloadOptions, type Progress } from "../wasm/download";
import { checkHashes, sourceOf } from "./files";
import { whileDeviceLasts } from "./gpu";
import type { Setup } from "./host";
import type { Actor, Backend, Decision, NanoBundle, Question, StepEvent, VlmBundle } from "./types";

export type WorkerStage = Progress | StepEvent | { stage: "checking" | "quantising"; done: number; total: number };

export interface Answer {
  decision: Decision;
  milliseconds: number;
  /** Of a reply that was written token by token. `firstToken` is in milliseconds. */
  pace: { firstToken: number; tokensPerSecond: number } | undefined;
}

export interface Timing {
  action: string;
  milliseconds: number;
}

type OnStage = (stage: WorkerStage) => void;

let actor: Actor | undefined;

const api = {
  async load({ model, backend, waitForBuild }: Setup, onStage: OnStage) {
    const options = { waitForBuild, onProgress: onStage };
    actor = await whileDeviceLasts(
      model?.kind === "pretrained" ? loadPretrained(model, backend, options, onStage) : loadNano(model, backend, options),
    );
  },

  async act({ dump, screenshot, task, size, context }: Question, onStage: OnStage): Promise<Answer> {
    if (!actor) throw new Error("The model is not loaded.");
    const pixels = await bytesOf(screenshot);
    const start = performance.now();
    const written: { tokens: number; at: number }[] = [];
    const onEvent = (event: StepEvent) => {
      if (event.stage === "writing") written.push({ tokens: event.tokens, at: performance.now() - start });
      onStage(event);
    };
    const decision = await whileDeviceLasts(actor.act(dump, pixels, task, size, context, onEvent));
    return { decision, milliseconds: performance.now() - start, pace: paceOf(written) };
  },

  /** The median time of an answer, once a first one has compiled the code. That one's action comes with it. */
  async time(question: Question): Promise<Timing> {
    const ask = (more: string) => api.act({ ...question, task: question.task + more }, () => undefined);
    const { decision } = await ask("");
    const times: number[] = [];
    // A GPU may compile anew for each length of input, and no two questions in use have the same.
    for (const more of [" now", " for me now", " for me, if you would"]) times.push((await ask(more)).milliseconds);
    return { action: JSON.stringify(decision.action), milliseconds: times.sort((one, other) => one - other)[1] ?? 0 };
  },
};

async function loadNano(own: Checkpoint | null, backend: Backend, options: DownloadOptions): Promise<Actor> {
  const name = `nano-${backend}` as const;
  const [embedding, weights, module] = await download([...nanoFiles, ...filesOf(name)], options);
  const bundle = await instantiate<NanoBundle>(name, module);
  return bundle.Nano.load((await bytesOf(own?.embedding)) ?? embedding, (await bytesOf(own?.weights)) ?? weights);
}

async function loadPretrained(model: Pretrained, backend: Backend, options: DownloadOptions, onStage: OnStage) {
  const name = `vlm-${backend}` as const;
  const [module] = await download(filesOf(name), options);
  const bundle = await instantiate<VlmBundle>(name, module);
  const files = [...model.base.files, ...(model.adapter?.files ?? [])];
  await checkHashes(files, bundle, (done, total) => onStage({ stage: "checking", done, total }));
  return bundle.Vlm.load(sourceOf(files), (done, total) => onStage({ stage: "quantising", done, total }));
}

function paceOf(written: { tokens: number; at: number }[]): Answer["pace"] {
  const [first, last] = [written[0], written.at(-1)];
  if (!first || !last || last.at === first.at) return undefined;
  return { firstToken: first.at, tokensPerSecond: (1000 * (last.tokens - first.tokens)) / (last.at - first.at) };
}

async function bytesOf(file: Blob | undefined): Promise<Uint8Array | undefined> {
  return file && new Uint8Array(await file.arrayBuffer());
}

export type PolicyWorker = typeof api;

// A panic in async Rust leaves its promise pending for ever. As an error event it reaches the page.
addEventListener("unhandledrejection", (event) => reportError(event.reason));
expose(api);
