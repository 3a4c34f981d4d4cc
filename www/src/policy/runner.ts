// Chooses a back end, loads the model on it, and falls back when WebGPU fails.

import { proxy } from "comlink";
import { messageOf } from "../ui/text";
import type { Progress } from "../wasm/download";
import { WorkerHandle } from "../wasm/worker-handle";
import { findAdapter } from "./adapter";
import type { Backend, Checkpoint, Decision, Question } from "./types";
import type { PolicyWorker } from "./worker";

export type Preference = Backend | "auto";

/** Where the model runs, and why there. */
export interface Placement {
  backend: Backend;
  /** The adapter's name, or why WebGPU was passed over. */
  note: string | null;
  /** The error that made it leave WebGPU. */
  failure?: string;
}

export interface Step {
  decision: Decision;
  milliseconds: number;
  placement: Placement;
}

export type Stage = Progress | { stage: "thinking" };

/** Runs the policy under one preference, one question at a time. Nothing is loaded before the first. */
export class Runner {
  private placement: Placement | undefined;
  private worker: WorkerHandle<PolicyWorker> | undefined;
  private checkpoint: Checkpoint | null = null;
  private stopped = false;

  constructor(
    private readonly preference: Preference,
    private readonly onStage: (stage: Stage) => void,
  ) {}

  /** `checkpoint` is null for the shipped model. */
  async act(question: Question, checkpoint: Checkpoint | null): Promise<Step> {
    if (checkpoint !== this.checkpoint) this.worker?.stop();
    this.checkpoint = checkpoint;
    this.placement ??= await place(this.preference);
    try {
      return await this.actOn(this.placement, question);
    } catch (error) {
      if (this.stopped || !this.canFallBack(this.placement)) throw error;
      this.worker?.stop();
      this.placement = { backend: "cpu", note: null, failure: messageOf(error) };
      try {
        return await this.actOn(this.placement, question);
      } catch (again) {
        // Both failed, so WebGPU was not the cause and gets the next question.
        this.worker?.stop();
        this.placement = undefined;
        throw again;
      }
    }
  }

  /** Fails if `checkpoint` cannot be run. */
  async loadOnly(checkpoint: Checkpoint): Promise<void> {
    this.checkpoint = checkpoint;
    await this.load(await place(this.preference));
  }

  stop(): void {
    this.stopped = true;
    this.worker?.stop();
  }

  private canFallBack({ backend }: Placement): boolean {
    return this.preference === "auto" && backend === "webgpu";
  }

  private async actOn(placement: Placement, question: Question): Promise<Step> {
    const worker = this.worker?.alive ? this.worker : await this.load(placement);
    this.onStage({ stage: "thinking" });
    return { ...(await worker.call((api) => api.act(question))), placement };
  }

  private async load(placement: Placement): Promise<WorkerHandle<PolicyWorker>> {
    if (this.stopped) throw new Error("Stopped.");
    const worker = (this.worker = new WorkerHandle<PolicyWorker>("policy-worker.js"));
    // The WebGPU bundle is the last to be built: do not wait for it where wasm SIMD will do.
    const waitForBuild = !this.canFallBack(placement);
    // Progress has a channel of its own, and its last messages can arrive after the result.
    let loading = true;
    const onProgress = proxy((progress: Progress) => {
      if (loading) this.onStage(progress);
    });
    try {
      await worker.call((api) => api.load(placement.backend, this.checkpoint, waitForBuild, onProgress));
      return worker;
    } catch (error) {
      worker.stop();
      throw error;
    } finally {
      loading = false;
    }
  }
}

/** Where a preference leads in this browser. Nothing is downloaded to find out. */
export async function place(preference: Preference): Promise<Placement> {
  if (preference === "cpu") return { backend: "cpu", note: null };
  const adapter = await findAdapter();
  if (preference === "webgpu") {
    if (!adapter) throw new Error("This browser offers no WebGPU adapter. Run on Automatic or wasm SIMD instead.");
    return { backend: "webgpu", note: adapter.software ? `${adapter.name}, in software` : adapter.name };
  }
  if (!adapter) return { backend: "cpu", note: "no WebGPU adapter" };
  if (adapter.software) return { backend: "cpu", note: "the WebGPU adapter is software only" };
  return { backend: "webgpu", note: adapter.name };
}
