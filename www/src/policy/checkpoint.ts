// A user's own checkpoint of `nano`, in place of the shipped one.

import { signal } from "@preact/signals-core";
import type { Notice } from "../ui/notice";
import { messageOf } from "../ui/text";
import { Runner } from "./runner";
import type { Checkpoint } from "./types";

/** A checkpoint's files take some megabytes. They are read whole, so a far larger one is refused unread. */
const largestFile = 100e6;

/** Null for the shipped one. */
export const checkpoint = signal<Checkpoint | null>(null);
export const checkpointNotice = signal<Notice | null>(null);
/** The name of the file that is being tried. */
export const trying = signal<string | null>(null);

let trial: Runner | undefined;

export const isModelFile = (file: File) => /\.safetensors$/i.test(file.name);

/** `files` may be all of a run's folder. The model in use stays unless the new one loads. */
export async function openCheckpoint(files: File[]): Promise<void> {
  trial?.stop();
  const mine = (trial = new Runner("cpu", () => undefined));
  checkpointNotice.value = null;
  try {
    const opened = await sortOut(files.filter(isModelFile));
    trying.value = opened.name;
    await mine.loadOnly(opened);
    if (mine === trial) checkpoint.value = opened;
  } catch (error) {
    const text = `The checkpoint could not be loaded: ${messageOf(error)}`;
    if (mine === trial) checkpointNotice.value = { kind: "error", text };
  } finally {
    mine.stop();
    if (mine === trial) trying.value = null;
  }
}

/** A notice about a refused checkpoint is stale once a step runs. */
export function checkpointToRun(): Checkpoint | null {
  checkpointNotice.value = null;
  return checkpoint.value;
}

export function useShipped(): void {
  checkpoint.value = checkpointNotice.value = null;
}

/** By what the files say they hold, since a download may have renamed them. */
async function sortOut(files: File[]): Promise<Checkpoint> {
  const kinds = await Promise.all(files.map(kindOf));
  const embedding = files.find((_, index) => kinds[index] === "embedding");
  // A file that states no kind is tried as the weights, so that the model says what is wrong with it.
  const [weights, ...others] = files.filter((_, index) => [undefined, "weights"].includes(kinds[index]));
  if (!weights) throw new Error("there are no weights among the files. Drop a run's `weights.safetensors`.");
  if (others.length > 0) throw new Error("there are several files of weights. Drop one.");
  if (Math.max(weights.size, embedding?.size ?? 0) > largestFile) throw new Error("it is far larger than nano.");
  // A copy, since training may replace the file while the page is open.
  const copy = async (file: File) => new Blob([await file.arrayBuffer()]);
  return { name: weights.name, weights: await copy(weights), embedding: embedding && (await copy(embedding)) };
}

/** The header of a safetensors file is JSON, and starts with its metadata. */
async function kindOf(file: File): Promise<string | undefined> {
  return /\\"kind\\":\\"([a-z ]+)/.exec(await file.slice(0, 512).text())?.[1];
}
