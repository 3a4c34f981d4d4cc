// The page's end of a worker that runs the `phone` bundle.

import { proxy, type Remote } from "comlink";
import type { Progress } from "../wasm/download";
import { LazyWorker } from "../wasm/lazy-worker";
import type { FontStage } from "./types";
import type { PhoneWorker } from "./worker";

export class PhoneClient {
  private readonly worker: LazyWorker<PhoneWorker>;

  constructor(onProgress?: (progress: Progress) => void, onFont?: (stage: FontStage) => void) {
    const report = (progress: Progress) => onProgress?.(progress);
    const reportFont = (stage: FontStage) => onFont?.(stage);
    this.worker = new LazyWorker<PhoneWorker>("phone-worker.js", (api) => api.load(proxy(report), proxy(reportFont)));
  }

  /** Calls the worker, starting it first if it is not running. Calls are answered in their order. */
  async ask<T>(use: (api: Remote<PhoneWorker>) => Promise<T>): Promise<T> {
    try {
      return await this.worker.call(use);
    } catch (error) {
      // This is how a Rust panic arrives, and it may leave the module's memory in any state.
      if (!(error instanceof Error && error.name === "RuntimeError")) throw error;
      this.stop();
      throw new Error(`The phone's code crashed (${error.message}).`, { cause: error });
    }
  }

  stop(): void {
    this.worker.stop();
  }
}
