import { wrap, type Remote } from "comlink";
import { addressOf } from "./download";

/** The page's end of a worker. Unlike a bare Comlink proxy, it fails its calls when the worker dies. */
export class WorkerHandle<Api> {
  /** False once the worker has crashed or been stopped. */
  alive = true;
  private readonly worker: Worker;
  private readonly remote: Remote<Api>;
  private readonly waiting = new Set<(error: Error) => void>();

  constructor(private readonly script: string) {
    this.worker = new Worker(addressOf(script), { type: "module" });
    this.remote = wrap<Api>(this.worker);
    this.worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.stop(event.message ? `${script} crashed: ${event.message}` : `${script} could not be downloaded.`);
    });
  }

  call<T>(use: (api: Remote<Api>) => Promise<T>): Promise<T> {
    if (!this.alive) return Promise.reject(new Error(`${this.script} has stopped. Try again.`));
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void use(this.remote)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  /** Without a `fault`, the calls under way fail with an error that `wasStopped` knows. */
  stop(fault?: string): void {
    this.alive = false;
    this.worker.terminate();
    for (const reject of this.waiting) reject(fault ? new Error(fault) : new DOMException("Stopped.", "AbortError"));
    this.waiting.clear();
  }
}

/** Whether work ended because its worker was stopped or its signal aborted, and not by a fault. */
export function wasStopped(error: unknown): boolean {
  return error instanceof Error && error.name === "AbortError";
}
