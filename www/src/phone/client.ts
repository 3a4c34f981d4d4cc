// The page's end of a worker that runs the `phone` bundle.

import { proxy, type Remote } from "comlink";
import type { Progress } from "../wasm/download";
import { WorkerHandle } from "../wasm/worker-handle";
import type { PhoneWorker } from "./worker";

export class PhoneClient {
  private connection: { worker: WorkerHandle<PhoneWorker>; loaded: Promise<void> } | undefined;

  constructor(private readonly onProgress?: (progress: Progress) => void) {}

  /** Calls the worker, starting it first if it is not running. Calls are answered in their order. */
  async ask<T>(use: (api: Remote<PhoneWorker>) => Promise<T>): Promise<T> {
    const { worker, loaded } = this.connection?.worker.alive ? this.connection : this.connect();
    await loaded;
    try {
      return await worker.call(use);
    } catch (error) {
      // This is how a Rust panic arrives, and it may leave the module's memory in any state.
      if (!(error instanceof Error && error.name === "RuntimeError")) throw error;
      worker.stop();
      throw new Error(`The phone's code crashed (${error.message}).`, { cause: error });
    }
  }

  stop(): void {
    this.connection?.worker.stop();
  }

  private connect() {
    const worker = new WorkerHandle<PhoneWorker>("phone-worker.js");
    const onProgress = proxy((progress: Progress) => this.onProgress?.(progress));
    const loaded = worker.call((api) => api.load(onProgress));
    loaded.catch(() => worker.stop());
    return (this.connection = { worker, loaded });
  }
}
