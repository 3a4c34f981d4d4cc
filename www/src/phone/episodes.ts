// Starting, saving and opening episodes.

import { batch } from "@preact/signals-core";
import { downloadFile } from "../ui/export";
import { bytes, messageOf } from "../ui/text";
import { PhoneClient } from "./client";
import { attempt, change, phone } from "./phone";
import { handOver, pause, takeOver } from "./player";
import { failure, live, loading, lookingAt, replay, setAside, setup, templates, type Setup } from "./state";
import type { Episode } from "./types";

/** Long enough to show what the phone can do. */
const firstTemplate = "contacts.add";
/** An episode of 50 steps takes a few megabytes. A file is read whole, so a far larger one is refused unread. */
const largestFile = 500e6;

let saved: Episode | null = null;

/** An empty task stands for the first template. If the task cannot be started, the old episode stays. */
export async function start({ task, seed }: Setup): Promise<void> {
  takeOver();
  closeReplay();
  loading.value = { text: "Loading the phone…", share: null };
  await attempt(async () => {
    if (templates.value.length === 0) templates.value = await phone.ask((api) => api.templates());
    task ||= (templates.value.find(({ name }) => name === firstTemplate) ?? templates.value[0])?.name ?? "";
    const old = live.value;
    const isUnsaved = old !== saved && (old?.steps.some(({ player }) => player === "user") ?? false);
    await change((api) => api.start(task, seed, isUnsaved));
    if (isUnsaved) setAside.value = fileName(old);
    setup.value = { task, seed };
    handOver(0);
  });
  loading.value = { text: "The phone has not started. Press Start to try again." };
}

function fileName(episode: Episode | null): string {
  return `${episode?.template ?? "episode"}-${episode?.seed ?? ""}.zip`;
}

export async function saveEpisode(): Promise<void> {
  const episode = live.value;
  await attempt(async () => {
    downloadFile(await phone.ask((api) => api.save()), fileName(episode));
    saved = episode;
  });
}

export async function saveSetAside(): Promise<void> {
  await attempt(async () => {
    const file = await phone.ask((api) => api.saveSetAside());
    if (file && setAside.value) downloadFile(file, setAside.value);
    setAside.value = null;
  });
}

/** Counts openings, so that a slow file never replaces a later one. */
let openings = 0;

export async function openEpisode([file, ...more]: File[]): Promise<void> {
  if (!file) return;
  pause();
  const mine = ++openings;
  await attempt(async () => {
    if (more.length > 0) throw new Error("Open one episode at a time.");
    const episode = await read(file).catch((error: unknown) => {
      throw new Error(`“${file.name}” could not be opened. ${messageOf(error)}`);
    });
    if (mine !== openings) return;
    batch(() => {
      replay.value = { name: file.name, episode };
      lookingAt.value = 0;
    });
  });
}

export function closeReplay(): void {
  openings += 1;
  batch(() => {
    replay.value = null;
    lookingAt.value = null;
    failure.value = null;
  });
}

/** In a worker of its own: whatever a file does to that, the live phone is safe, and the memory is given back. */
async function read(file: File) {
  if (file.size > largestFile) throw new Error(`It is larger than ${bytes(largestFile)}, which no episode is.`);
  const reader = new PhoneClient();
  try {
    return await reader.ask((api) => api.open(file));
  } finally {
    reader.stop();
  }
}
