// Finds out whether `nano` is faster on this machine's GPU. It is so small that a GPU's overhead often outweighs its speed.

import { proxy } from "comlink";
import type { Checkpoint } from "../models/types";
import { duration, messageOf } from "../ui/text";
import { WorkerHandle } from "../wasm/worker-handle";
import { adopt } from "./host";
import type { Backend, Question } from "./types";
import type { PolicyWorker } from "./worker";

export interface Result {
  winner: Backend;
  /** What was measured, or why nothing could be. */
  note: string;
}

/** WebGPU wins below this share of wasm SIMD's time, so that noise does not decide. */
const margin = 0.8;

let result: Result | undefined;
let hasBegun = false;

export const raceResult = () => result;

/** Times both back ends on `question`, once a visit. It has workers of its own, so that no answer waits for it. */
export function raceOnce(model: Checkpoint | null, question: Question): void {
  if (hasBegun) return;
  hasBegun = true;
  race(model, question).then(
    (found) => (result = found),
    (error: unknown) => (result = { winner: "cpu", note: `WebGPU could not be measured: ${messageOf(error)}` }),
  );
}

async function race(model: Checkpoint | null, question: Question): Promise<Result> {
  const workers = new Set<WorkerHandle<PolicyWorker>>();
  const time = async (backend: Backend) => {
    const [setup, worker] = [{ model, backend, waitForBuild: true }, new WorkerHandle<PolicyWorker>("policy-worker.js")];
    workers.add(worker);
    await worker.call((api) => api.load(setup, proxy(() => undefined)));
    return { setup, worker, ...(await worker.call((api) => api.time(question))) };
  };
  try {
    // One after the other, or they would slow each other down.
    const [gpu, cpu] = [await time("webgpu"), await time("cpu")];
    if (gpu.action !== cpu.action) return { winner: "cpu", note: "WebGPU gave another answer" };
    const note = `measured: ${duration(cpu.milliseconds)} on wasm SIMD, ${duration(gpu.milliseconds)} on WebGPU`;
    if (gpu.milliseconds >= margin * cpu.milliseconds) return { winner: "cpu", note };
    // Its shaders are compiled, which the next answer would otherwise wait for.
    workers.delete(gpu.worker);
    await adopt(gpu.setup, gpu.worker);
    return { winner: "webgpu", note };
  } finally {
    for (const worker of workers) worker.stop();
  }
}
