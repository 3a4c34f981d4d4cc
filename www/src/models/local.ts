// What kind of model the user's files are.

import { checkpointOf, holdsCheckpoint } from "./checkpoint";
import { snapshot, type Folder } from "./folder";
import { adapterConfig, adapterWeights, isBaseWeights, isOfBase, promptSettings } from "./names";
import type { Adapter, Checkpoint, Part } from "./types";

/** An adapter takes some megabytes. It is held in memory, so a far larger one is refused unread. */
const largestAdapter = 300e6;

/** A pretrained model, an adapter, or both. */
export interface Parts {
  kind: "parts";
  base: Part | undefined;
  adapter: Adapter | undefined;
}

const isTensors = ({ name }: File) => /\.safetensors$/i.test(name);
export const isModelFile = (file: File) => isTensors(file) || file.name === adapterConfig;

/** Folders that were given together may hold a model and its adapter. */
export async function sortOut(folders: Folder[]): Promise<Checkpoint | Parts> {
  const found = await Promise.all(folders.map(sortOutOne));
  if (found.length === 1 && found[0]) return found[0];
  const parts = found.filter((it) => it.kind === "parts");
  const [bases, adapters] = [parts.flatMap(({ base }) => base ?? []), parts.flatMap(({ adapter }) => adapter ?? [])];
  if (parts.length < found.length || bases.length > 1 || adapters.length > 1) {
    throw new Error("there are several among the files. Give one model, with at most one adapter.");
  }
  return { kind: "parts", base: bases[0], adapter: adapters[0] };
}

async function sortOutOne(folder: Folder): Promise<Checkpoint | Parts> {
  const { name, files } = folder;
  if (files.length === 0) {
    throw new Error(
      "the folder itself has no files, and links do not count. Give the folder of one model. " +
        "From the hub's cache, give the whole `models--…` folder.",
    );
  }
  const tensors = files.filter(isTensors);
  const adapter = await adapterOf(folder);
  const hasBase = files.some((file) => isBaseWeights(file.name)) && !(await holdsCheckpoint(tensors));
  if (!adapter && !hasBase) return checkpointOf(name, tensors);

  const ofBase = files.filter((file) => isOfBase(file.name)).map((content) => ({ name: content.name, content }));
  return { kind: "parts", base: hasBase ? { name: name ?? "a local model", files: ofBase } : undefined, adapter };
}

async function adapterOf({ name = "an adapter", files }: Folder): Promise<Adapter | undefined> {
  const find = (wanted: string) => files.find((file) => file.name === wanted);
  const [config, weights, prompt] = [adapterConfig, adapterWeights, promptSettings].map(find);
  if (!config && !weights) return undefined;
  if (!config || !weights) {
    throw new Error(`an adapter needs both \`${adapterConfig}\` and \`${adapterWeights}\`. Give its whole folder.`);
  }
  const own = [config, weights, ...(prompt ? [prompt] : [])];
  if (own.some(({ size }) => size > largestAdapter)) throw new Error("it is far larger than an adapter.");
  const copies = await Promise.all(own.map(async (file) => ({ name: file.name, content: await snapshot(file) })));
  return { name, files: copies, trainedOn: await baseNamedIn(config), saved: weights.lastModified };
}

async function baseNamedIn(config: File): Promise<string | undefined> {
  try {
    const { base_model_name_or_path: base } = JSON.parse(await config.text()) as Record<string, unknown>;
    return typeof base === "string" ? base : undefined;
  } catch {
    // Found out now, and not after the download of its base.
    throw new Error(`\`${adapterConfig}\` is damaged: it is not a JSON object.`);
  }
}
