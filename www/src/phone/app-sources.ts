// Finds the apps among a user's files and folders, where `--apps` would find them.

import type { Directory } from "../directory";
import type { AppSource } from "./types";

/** Where a folder may have its resources: it is `res` itself, an unpacked APK, a Gradle module or a whole project. */
const resPaths = [[], ["res"], ["src", "main", "res"], ["app", "src", "main", "res"]];
/** Names of folders that say nothing about the app. */
const genericNames = ["res", "main", "src", "app"];

/** Editors and archivers leave hidden files. */
export const isAppFile = ({ name }: File) => /^[^.].*\.toml$/i.test(name);

export function sourceOf(file: File): AppSource {
  return { name: file.name, stem: file.name.replace(/\.toml$/i, ""), file };
}

export async function sourcesIn(folder: Directory): Promise<AppSource[]> {
  const { name } = folder;
  const res = await resFolderOf(folder);
  if (res) return [{ name, stem: genericNames.includes(name) ? "app" : name, resources: await resourcesIn(res), locale: null }];
  const files = (await folder.list()).files.filter(isAppFile);
  if (files.length === 0) throw new Error(`“${name}” has no .toml file, and no Android \`res\` folder.`);
  return files.toSorted((one, other) => (one.name < other.name ? -1 : 1)).map(sourceOf);
}

export async function resFolderOf(folder: Directory): Promise<Directory | undefined> {
  for (const path of resPaths) {
    let found: Directory | undefined = folder;
    for (const name of path) found = (await found?.list())?.folders.find((inner) => inner.name === name);
    if ((await found?.list())?.folders.some(({ name }) => name === "xml" || name === "values")) return found;
  }
  return undefined;
}

/** In the order of their paths. Most of a real app's files are pictures and layouts, which are not even listed. */
async function resourcesIn(res: Directory): Promise<[string, File][]> {
  const folders = (await res.list()).folders.filter(({ name }) => /^(values|xml)(-|$)/.test(name));
  const inside = async (folder: Directory) =>
    (await folder.list()).files.map((file): [string, File] => [`${folder.name}/${file.name}`, file]);
  return (await Promise.all(folders.map(inside))).flat().sort(([one], [other]) => (one < other ? -1 : 1));
}
