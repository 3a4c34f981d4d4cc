// Holds the model on one back end, away from the page's thread.

import { expose } from "comlink";
import { filesOf, instantiate } from "../wasm/bundle";
import { download, type Progress } from "../wasm/download";
import type { Backend, Nano, NanoBundle, Question } from "./types";

let nano: Nano | undefined;

const api = {
  async load(backend: Backend, waitForBuild: boolean, onProgress: (progress: Progress) => void) {
    const name = `nano-${backend}` as const;
    const [embedding, weights, module] = await download(
      ["model/embedding.safetensors", "model/weights.safetensors", ...filesOf(name)],
      { waitForBuild, onProgress },
    );
    const bundle = await instantiate<NanoBundle>(name, module);
    nano = await bundle.Nano.load(embedding, weights);
  },

  async act({ dump, screenshot, task, size, context }: Question) {
    if (!nano) throw new Error("The model is not loaded.");
    const pixels = screenshot && new Uint8Array(await screenshot.arrayBuffer());
    const start = performance.now();
    const decision = await nano.act(dump, pixels, task, size, context);
    return { decision, milliseconds: performance.now() - start };
  },
};

export type PolicyWorker = typeof api;

// A panic in async Rust leaves its promise pending for ever. As an error event it reaches the page.
addEventListener("unhandledrejection", (event) => reportError(event.reason));
expose(api);
