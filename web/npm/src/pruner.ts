// The `pruner` bundle, loaded once and shared by all calls.

import { readAsset } from "./assets.js";
import { createGlue, type Glue, type Report, type Settings } from "./glue/pruner.js";

let loading: Promise<Pruner> | undefined;

/** A failed download is tried again by the next call. */
export function loadPruner(): Promise<Pruner> {
  return (loading ??= readAsset(new URL("tapwright/assets/pruner.wasm", import.meta.url))
    .then(async (bytes) => new Pruner(await WebAssembly.compile(bytes)))
    .catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}

class Pruner {
  private glue: Glue | undefined;

  constructor(private readonly module: WebAssembly.Module) {}

  /** Throws if a dump of this size would be refused. */
  checkSize(bytes: number): void {
    this.instance().checkSize(bytes);
  }

  report(text: string, settings: Settings): Report {
    const { Inspection } = this.instance();
    try {
      const inspection = Inspection.fromText(text, settings);
      const report = inspection.report();
      inspection.free();
      return report;
    } catch (error) {
      // A refusal is a plain `Error`. Anything else, such as a full stack, cut the Rust code short in any state.
      if (error instanceof Error && error.name === "Error") throw error;
      this.glue = undefined;
      throw new Error(`the pruner crashed on this dump: ${String(error)}`, { cause: error });
    }
  }

  private instance(): Glue {
    if (this.glue) return this.glue;
    const glue = createGlue();
    glue.initSync({ module: this.module });
    return (this.glue = glue);
  }
}
