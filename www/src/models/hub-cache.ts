// A model's folder in the cache of the hub's own clients: `~/.cache/huggingface/hub/models--OWNER--NAME`.
//
// Its files are named by their hashes, and have their real names only in symbolic links, which Chromium hides from a
// page. So each file is known by what it holds.

import type { Folder } from "./folder";

/** A key that only this file has at its top level. The first that fits decides. */
const telltales = [
  ["weight_map", "model.safetensors.index.json"],
  ["model_type", "config.json"],
  ["image_processor_type", "preprocessor_config.json"],
  ["tokenizer_class", "tokenizer_config.json"],
  ["pre_tokenizer", "tokenizer.json"],
  ["chat_template", "chat_template.json"],
  ["processor_class", "processor_config.json"],
  ["settings", "tapwright.json"],
] as const;
/** No tokenizer, and no header of weights, is larger. */
const largestText = 50e6;

type Json = Record<string, unknown>;

export const isCacheFolder = (name: string) => name.startsWith("models--");

/** `all` are the folder's files at any depth. Of several revisions of a file, the newest is taken. */
export async function modelInCache(folder: string, all: File[]): Promise<Folder> {
  const named = new Map<string, File>();
  const weights: [File, Json][] = [];
  for (const file of all.toSorted((one, other) => one.lastModified - other.lastModified)) {
    if (!/^[0-9a-f]{40,64}$/.test(file.name)) {
      // Where there are no links, as on Windows, the files have their names. An empty one only marks a missing file.
      if (file.size > 0) named.set(file.name, file);
      continue;
    }
    const header = await headerOf(file);
    if (header) weights.push([file, header]);
    else if (file.size <= largestText) named.set(nameOfText(await file.text()) ?? file.name, file);
  }

  const index = parse((await named.get("model.safetensors.index.json")?.text()) ?? "");
  const shards = Object.entries((index?.weight_map ?? {}) as Record<string, string>);
  for (const [file, header] of weights) {
    named.set(shards.find(([tensor]) => tensor in header)?.[1] ?? "model.safetensors", file);
  }
  // A file made of a file is another handle to it, not a copy.
  return { name: folder.split("--").at(-1), files: [...named].map(([name, file]) => new File([file], name)) };
}

function nameOfText(text: string): string | undefined {
  const json = parse(text);
  if (!json) return /\{%-? *for \w+ in messages/.test(text) ? "chat_template.jinja" : undefined;
  // A vocabulary may have any word as a key, but only numbers as values.
  return telltales.find(([key]) => key in json && typeof json[key] !== "number")?.[1];
}

/** A safetensors file starts with the length of its header, which is JSON with a key for each tensor. */
async function headerOf(file: File): Promise<Json | undefined> {
  if (file.size < 8) return undefined;
  const length = Number(new DataView(await file.slice(0, 8).arrayBuffer()).getBigUint64(0, true));
  return length <= largestText ? parse(await file.slice(8, 8 + length).text()) : undefined;
}

function parse(text: string): Json | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return value instanceof Object ? (value as Json) : undefined;
  } catch {
    return undefined;
  }
}
