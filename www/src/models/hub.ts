// SmolVLM-256M on the Hugging Face hub. Nothing here is called before the user has agreed to the download.

import { isBaseWeights, isOfBase } from "./names";
import type { Hash } from "./types";

const host = "https://huggingface.co";
const repository = "HuggingFaceTB/SmolVLM-256M-Instruct";

export const hubModel = {
  name: "SmolVLM-256M",
  /** What the user is told before the hub may be asked. */
  size: 517e6,
};

export interface HubFile {
  name: string;
  /** Names the revision, so that all files are of the same one. */
  address: string;
  size: number;
  hash: Hash;
}

interface TreeEntry {
  path: string;
  size: number;
  oid: string;
  lfs?: { oid: string };
}

export const sizeOf = (files: HubFile[]) => files.reduce((sum, { size }) => sum + size, 0);

/** The files of the newest revision that the page needs. */
export async function listFiles(signal: AbortSignal): Promise<HubFile[]> {
  const api = `${host}/api/models/${repository}`;
  const ask = async (address: string): Promise<unknown> => (await request(address, signal)).json().catch(() => null);
  const unreadable = new Error("the hub's list of its files makes no sense. Try again later.");

  const { sha } = ((await ask(api)) ?? {}) as { sha?: string };
  if (!sha) throw unreadable;
  const tree = await ask(`${api}/tree/${sha}`);
  const entries = Array.isArray(tree) ? (tree as TreeEntry[]).filter(({ path }) => isOfBase(path)) : [];
  if (!entries.some(({ path }) => isBaseWeights(path))) throw unreadable;
  return entries.map(({ path, size, oid, lfs }) => ({
    name: path,
    address: `${host}/${repository}/resolve/${sha}/${path}`,
    size,
    hash: lfs ? { algorithm: "sha256", hex: lfs.oid } : { algorithm: "git", hex: oid },
  }));
}

export async function request(address: string, signal: AbortSignal): Promise<Response> {
  // The page keeps its own copy, so the browser's would only take the space twice.
  const response = await fetch(address, { signal, cache: "no-store", referrerPolicy: "no-referrer" }).catch(() => {
    throw new Error("the hub could not be reached. Check the connection and try again.");
  });
  if (!response.ok) throw new Error(`the hub answered HTTP ${response.status} for ${address}. Try again later.`);
  return response;
}
