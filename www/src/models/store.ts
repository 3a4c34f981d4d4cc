// The hub's model in the browser's Cache Storage, which takes a download as it streams in and gives it back as a handle
// to the disk. The list of its files is written last, so a download either is there or is not.

import { bytes, messageOf } from "../ui/text";
import { damage } from "./damage";
import { hubModel, request, sizeOf, type HubFile } from "./hub";
import type { ModelFile, Part } from "./types";

const cacheName = "tapwright-model";
/** A cache's keys are addresses. This one is never fetched. */
const listKey = "/files.json";
const instead = "Models from your own files need no storage.";
const noStorage = `the page has no storage: it needs HTTPS or localhost, and leave to keep site data. ${instead}`;

export async function isStored(): Promise<boolean> {
  try {
    return (await caches.match(listKey, { cacheName })) !== undefined;
  } catch {
    return false;
  }
}

/** Does `work` while no other tab writes to the store, which they share. */
export async function withStore<T>(work: () => Promise<T>, options: LockOptions = {}): Promise<T> {
  if (!("locks" in navigator)) throw new Error(noStorage);
  return navigator.locks.request(cacheName, options, work);
}

/** Leaves an empty store, or fails if this browser gives the page none. */
export async function clearStore(): Promise<void> {
  try {
    await caches.delete(cacheName);
  } catch {
    throw new Error(noStorage);
  }
}

/** Removes a whole download. One that another tab is still writing is not that, and stays. */
export async function removeStored(): Promise<void> {
  // Storage that has become unavailable holds nothing that the page could use.
  if (await isStored()) await withStore(clearStore).catch(() => undefined);
}

export async function store(files: HubFile[], signal: AbortSignal, onBytes: (received: number) => void): Promise<void> {
  const needed = sizeOf(files);
  const full = new Error(`the browser's storage is full. Free ${bytes(needed)} of disk and try again. ${instead}`);
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  if (quota - usage < needed) throw full;

  let received = 0;
  try {
    const cache = await caches.open(cacheName);
    for (const { address } of files) {
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller) {
          onBytes((received += chunk.length));
          controller.enqueue(chunk);
        },
      });
      const { body } = await request(address, signal);
      await cache.put(address, new Response(body?.pipeThrough(counter)));
    }
    await cache.put(listKey, Response.json(files));
  } catch (error) {
    await clearStore();
    const { name } = error as Error;
    // The estimate is rough, and some browsers make it up.
    if (name === "QuotaExceededError") throw full;
    if (name === "Error") throw error;
    throw new Error(`the download broke off. Check the connection and the disk. ${messageOf(error)}`, { cause: error });
  }
}

/** Nothing is read yet: the worker checks each file against its hash. */
export async function storedModel(): Promise<Part> {
  const read = async (key: string) => (await caches.match(key, { cacheName }))?.blob();
  const files: ModelFile[] = [];
  try {
    const list = JSON.parse((await (await read(listKey))?.text()) ?? "") as HubFile[];
    for (const { name, address, hash } of list) {
      // A file that is gone fails its check.
      files.push({ name, hash, content: (await read(address)) ?? new Blob() });
    }
  } catch {
    throw damage("its files cannot be read");
  }
  return { name: hubModel.name, files };
}
