// Holds the model on one back end, away from the page's thread.

import { expose } from "comlink";
import { filesOf, instantiate } from "../wasm/bundle";
import { download, type Progress } from "../wasm/download";
import type { Backend, Checkpoint, Nano, NanoBundle, Question } from "./types";

let nano: Nano | undefined;

const api = {
  async load(backend: Backend, own: Checkpoint | null, waitForBuild: boolean, onProgress: (progress: Progress) => void) {
    const name = `nano-${backend}` as const;
    const [embedding, weights, module] = await download(
      ["model/embedding.safetensors", "model/weights.safetensors", ...filesOf(name)],
      { waitForBuild, onProgress },
    );
    const bundle = await instantiate<NanoBundle>(name, module);
    nano = await bundle.Nano.load((await bytesOf(own?.embedding)) ?? embedding, (await bytesOf(own?.weights)) ?? weights);
  },

  async act({ dump, screenshot, task, size, context }: Question) {
    if (!nano) throw new Error("The model is not loaded.");
    const pixels = await bytesOf(screenshot);
    const start = performance.now();
    const decision = await nano.act(dump, pixels, task, size, context);
    return { decision, milliseconds: performance.now() - start };
  },
};

async function bytesOf(file: Blob | undefined): Promise<Uint8Array | undefined> {
  return file && new Uint8Array(await file.arrayBuffer());
}

export type PolicyWorker = typeof api;

// A panic in async Rust leaves its promise pending for ever. As an error event it reaches the page.
addEventListener("unhandledrejection", (event) => reportError(event.reason));
expose(api);
