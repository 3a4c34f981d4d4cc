import type { Remote } from "comlink";
import { WorkerHandle } from "./worker-handle";

/** A worker that starts at its first call, and again after it has stopped or failed to load. */
export class LazyWorker<Api> {
  private connection: { worker: WorkerHandle<Api>; loaded: Promise<void> } | undefined;

  constructor(
    private readonly script: string,
    private readonly load: (api: Remote<Api>) => Promise<void>,
  ) {}

  /** Calls are answered in their order. */
  async call<T>(use: (api: Remote<Api>) => Promise<T>): Promise<T> {
    const { worker, loaded } = this.connection?.worker.alive ? this.connection : this.connect();
    await loaded;
    return worker.call(use);
  }

  stop(): void {
    this.connection?.worker.stop();
  }

  private connect() {
    const worker = new WorkerHandle<Api>(this.script);
    const loaded = worker.call(this.load);
    loaded.catch(() => worker.stop());
    return (this.connection = { worker, loaded });
  }
}
