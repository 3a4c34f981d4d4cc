// Names a built site after its files, and lists them for the offline copy: see `src/offline/copy.ts`.

import { createHash } from "node:crypto";
import { readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";

/** What the page never asks for by its release, and the two files that are written here. */
const unlisted = /\.map$|^(service-worker\.js|index\.html|release\.json)$/;

const sha256 = (content) => createHash("sha256").update(content).digest("hex");

export async function stampRelease(dist) {
  const entries = (await readdir(dist, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const names = entries.map(({ parentPath, name }) => path.relative(dist, path.join(parentPath, name)));
  const files = {};
  for (const name of names.filter((it) => !unlisted.test(it)).sort()) {
    files[name] = sha256(await readFile(path.join(dist, name)));
  }

  const page = await readFile(path.join(import.meta.dirname, "public/index.html"), "utf8");
  const release = sha256(JSON.stringify([page, files])).slice(0, 16);
  await writeFile(path.join(dist, "release.json"), JSON.stringify({ release, files }, null, 2));
  await writeFile(path.join(dist, "index.html"), page.replaceAll("?release=NAME", `?release=${release}`));
}
