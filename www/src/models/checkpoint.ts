// A user's own checkpoint of `nano`, in place of the shipped one.

import { snapshot } from "./folder";
import type { Checkpoint } from "./types";

/** A checkpoint's files take some megabytes. They are read whole, so a far larger one is refused unread. */
const largestFile = 100e6;

export async function holdsCheckpoint(files: File[]): Promise<boolean> {
  return (await Promise.all(files.map(kindOf))).includes("weights");
}

/** Sorts safetensors files by what they say they hold, since a download may have renamed them. */
export async function checkpointOf(folder: string | undefined, files: File[]): Promise<Checkpoint> {
  const kinds = await Promise.all(files.map(kindOf));
  const embedding = files.find((_, index) => kinds[index] === "embedding");
  // A file that states no kind is tried as the weights, so that the model says what is wrong with it.
  const [weights, ...others] = files.filter((_, index) => [undefined, "weights"].includes(kinds[index]));
  if (!weights) {
    throw new Error("there are no weights among the files. Drop a run's `weights.safetensors`, or a model's folder.");
  }
  if (others.length > 0) throw new Error("there are several files of weights. Drop one.");
  if (Math.max(weights.size, embedding?.size ?? 0) > largestFile) throw new Error("it is far larger than nano.");
  return {
    kind: "checkpoint",
    name: folder ? `${folder}/${weights.name}` : weights.name,
    saved: weights.lastModified,
    weights: await snapshot(weights),
    embedding: embedding && (await snapshot(embedding)),
  };
}

/** The header of a safetensors file is JSON, and starts with its metadata. */
async function kindOf(file: File): Promise<string | undefined> {
  return /\\"kind\\":\\"([a-z ]+)/.exec(await file.slice(0, 512).text())?.[1];
}
