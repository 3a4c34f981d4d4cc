// Writes the page into the folder named by DIST. `cargo xtask` puts the WebAssembly bundles and the model there first.

import { cp } from "node:fs/promises";
import process from "node:process";
import { build } from "esbuild";
import { stampRelease } from "./release.js";

const dist = process.env.DIST;
if (!dist) throw new Error("Set DIST to the folder that the page should be written to, or run `cargo xtask dist`.");

await cp("public", dist, { recursive: true });
await build({
  // All side by side: each finds the others, `pkg/` and `model/` from its own address, under any sub-path.
  entryPoints: [
    { in: "src/main.ts", out: "main" },
    { in: "src/pruner/worker.ts", out: "pruner-worker" },
    { in: "src/policy/worker.ts", out: "policy-worker" },
    { in: "src/phone/worker.ts", out: "phone-worker" },
    { in: "src/adb/index.ts", out: "adb" },
    { in: "src/offline/service-worker.ts", out: "service-worker" },
    { in: "src/styles/index.css", out: "style" },
  ],
  outdir: dist,
  bundle: true,
  format: "esm",
  target: ["chrome123", "firefox121", "safari17.5"],
  minify: true,
  sourcemap: true,
  logLevel: "warning",
});
await stampRelease(dist);
