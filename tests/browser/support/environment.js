// What the tests are given: the built page, the native program, and Chromium.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

function required(name, meaning) {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name} to ${meaning}, or run \`cargo xtask test\`.`);
  return value;
}

export const dist = () => required("DIST", "the folder that `cargo xtask dist` writes");

export const smolVlm = () => required("SMOLVLM", "the folder of SmolVLM-256M-Instruct's files");

export const sample = (name) => path.join(dist(), "samples", name);

export const program = () => required("TAPWRIGHT", "the tapwright program");

/** What the native program prints. */
export function tapwright(...args) {
  return execFileSync(program(), args, { encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
}

/** Without `webgpu`, headless Chromium has no adapter. With it, it has SwiftShader, which is software. */
export function launch({ webgpu = false } = {}) {
  const args = webgpu ? ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"] : [];
  return chromium.launch({ executablePath: findChromium(), args });
}

/** Stands in for a browser. Its context keeps storage on disk, as a user's does, where `launch`'s keep it in memory. */
export const withProfile = {
  newContext: (options) => chromium.launchPersistentContext("", { executablePath: findChromium(), ...options }),
};

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env.CHROMIUM || onPath.find((file) => existsSync(file));
  if (!found) throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");
  return found;
}
