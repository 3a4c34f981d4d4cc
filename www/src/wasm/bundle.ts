// Starting the bundles of `wasm-pack.toml`, from inside a worker.

import { addressOf } from "./download";

export type BundleName = "pruner" | "phone" | `${"nano" | "vlm"}-${"cpu" | "webgpu"}`;

/** A bundle's module and its JavaScript glue. Downloading the glue first gives a failure a readable cause. */
export function filesOf(bundle: BundleName) {
  return [`pkg/${bundle}/tapwright_bg.wasm`, `pkg/${bundle}/tapwright.js`] as const;
}

/** The shipped `nano`, which either of its bundles loads. */
export const nanoFiles = ["model/embedding.safetensors", "model/weights.safetensors"] as const;

/** For Chinese on the simulated phone. It is larger than the phone itself, so it waits until a screen needs it. */
export const cjkFont = "fonts/DroidSansFallback.ttf";

/** Instantiates a downloaded module and returns the bundle's exports. */
export async function instantiate<Exports>(bundle: BundleName, module: Uint8Array): Promise<Exports> {
  const [, glue] = filesOf(bundle);
  const exports = (await import(addressOf(glue))) as Exports & {
    default(options: { module_or_path: Uint8Array }): Promise<unknown>;
  };
  await exports.default({ module_or_path: module });
  return exports;
}
