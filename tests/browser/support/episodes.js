// Episodes as files, and as the native program plays them.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { tapwright } from "./environment.js";

export const templates = (...flags) => JSON.parse(tapwright("tasks", "--json", ...flags));

export const appOf = ({ name }) => name.split(".")[0];

export const codedTemplates = () => ["instance", "template", "app"].flatMap((split) => templates("--split", split));

/** The `files` of an episode by name, and its `index` parsed. */
export function unpack(buffer) {
  const files = unzipSync(buffer);
  return { files, index: JSON.parse(strFromU8(files["episode.json"])) };
}

export function pack({ files, index }) {
  return Buffer.from(zipSync({ ...files, ...(index && { "episode.json": strToU8(JSON.stringify(index)) }) }));
}

/** What `tapwright run` saves, in the shape that `Phone.save` gives. */
export function playNatively(task, seed, policy = "expert", ...flags) {
  const folder = mkdtempSync(path.join(tmpdir(), "tapwright-"));
  try {
    const file = path.join(folder, "episode.zip");
    tapwright("run", task, "--seed", String(seed), "--policy", policy, "--out", file, ...flags);
    const buffer = readFileSync(file);
    return { name: "episode.zip", buffer, ...unpack(buffer) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The files in which two episodes differ. */
export function differences(one, other) {
  const names = new Set([...Object.keys(one.files), ...Object.keys(other.files)]);
  return [...names].filter((name) => !one.files[name] || !other.files[name] || Buffer.compare(one.files[name], other.files[name]));
}

/** The middle of what a stored step touches, in shares of the screen's sides. */
export function middleOf({ action, screen }) {
  const [left, top, right, bottom] = action.element ?? [0, 0, screen.width, screen.height];
  return [(left + right) / 2 / screen.width, (top + bottom) / 2 / screen.height];
}
