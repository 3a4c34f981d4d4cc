// Lays the package out in the folder OUT, from the site in DIST. `cargo xtask package` runs this, then `npm pack`.

import { execFileSync } from "node:child_process";
import { cp, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import process from "node:process";

const { DIST: site, OUT: out } = process.env;
if (!site || !out) throw new Error("Set DIST to the built site and OUT to a new folder, or run `cargo xtask package`.");

const here = import.meta.dirname;
const root = path.join(here, "../..");
// The page's tools serve here too, so that there is one lock file for both.
const tools = createRequire(path.join(root, "www/package.json"));

// The sources name an asset `tapwright/assets/NAME`: see `src/assets.ts`.
const assets = "dist/tapwright/assets";
const copies = [
  [here, "README.md", "README.md"],
  [root, "LICENSE-MIT", "LICENSE-MIT"],
  [root, "LICENSE-APACHE", "LICENSE-APACHE"],
  [site, "pkg/pruner/tapwright_bg.wasm", `${assets}/pruner.wasm`],
  [site, "pkg/nano-cpu/tapwright_bg.wasm", `${assets}/nano.wasm`],
  [site, "model/embedding.safetensors", `${assets}/embedding.safetensors`],
  [site, "model/weights.safetensors", `${assets}/weights.safetensors`],
];
for (const [folder, from, to] of copies) await cp(path.join(folder, from), path.join(out, to));

// The scripts work only in the repository.
const manifest = { ...JSON.parse(await readFile(path.join(here, "package.json"), "utf8")), scripts: undefined };
await writeFile(path.join(out, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

const tsc = [tools.resolve("typescript/bin/tsc"), "--project", here, "--noEmit", "false"];
execFileSync(process.execPath, [...tsc, "--outDir", path.join(out, "dist")], { stdio: "inherit" });

await wrapGlue("pkg/pruner", "dist/glue/pruner.js");
await wrapGlue("pkg/nano-cpu", "dist/glue/nano.js");

/**
 * wasm-bindgen's script holds one instance for ever. Inside a function it holds one for each call, so an instance
 * that has crashed can be replaced, and one that is no longer used is collected with all its memory.
 */
function wrapGlue(bundle, to) {
  return tools("esbuild").build({
    entryPoints: [path.join(site, bundle, "tapwright.js")],
    outfile: path.join(out, to),
    format: "iife",
    globalName: "glue",
    banner: { js: "export function createGlue() {" },
    footer: { js: "return glue;\n}" },
    // Bundlers would look for the module under wasm-bindgen's name for it.
    define: { "import.meta.url": "undefined" },
    logLevel: "warning",
  });
}
