// Starting, saving and opening episodes.

import { batch, computed, signal } from "@preact/signals-core";
import { downloadFile } from "../ui/export";
import { bytes, messageOf } from "../ui/text";
import { PhoneClient } from "./client";
import { attempt, change, phone } from "./phone";
import { handOver, pause, takeOver } from "./player";
import { asked, builtInApps, failure, live, loading, lookingAt, ownApps, replay, setAside, setup, type Recording } from "./state";
import type { Setup } from "./types";

/** Long enough to show what the phone can do. With seed 0 it is the opening episode, which `nano` must solve. */
const firstTemplate = "contacts.add";
/** An episode of 50 steps takes a few megabytes. A file is read whole, so a far larger one is refused unread. */
const largestFile = 500e6;

/** The episode on the phone. */
const recording = computed((): Recording | null => {
  if (!live.value || !setup.value) return null;
  const { steps, template, seed } = live.value;
  return { setup: setup.value, steps, fileName: `${template ?? "episode"}-${seed ?? ""}.zip` };
});
const lastSaved = signal<Recording | null>(null);

/** The same, if the user has taken steps in it that no file holds. */
const unsaved = computed(() => {
  const now = recording.value;
  return now !== lastSaved.value && now?.steps.some(({ player }) => player === "user") ? now : null;
});
export const hasUnsavedSteps = computed(() => unsaved.value !== null || setAside.value.length > 0);

/**
 * An empty task stands for the one that was last asked for in vain, or else for the first template. If the task cannot
 * be started, the old episode stays.
 */
export async function start(given: Setup): Promise<void> {
  const wanted = !given.task && asked.value?.task ? asked.value : given;
  takeOver();
  closeReplay();
  loading.value = { text: "Loading the phone…", share: null };
  if (!live.value) asked.value = wanted;
  const hasStarted = await attempt(async () => {
    if (builtInApps.value.length === 0) builtInApps.value = await phone.ask((api) => api.apps());
    const next = { ...wanted, task: wanted.task || firstTemplate, apps: ownApps.value.map(({ file }) => file) };
    await change(
      (api) => api.start(next),
      ({ language }) => {
        if (unsaved.value) setAside.value = [...setAside.value, unsaved.value];
        [setup.value, asked.value] = [{ ...next, language: language ?? next.language }, null];
      },
    );
    handOver(0);
  });
  if (!hasStarted) asked.value = { ...wanted };
  loading.value = { text: "The phone has not started. Press Start to try again." };
}

export async function saveEpisode(): Promise<void> {
  await attempt(async () => {
    // Calls are answered in their order, so steps that are still on their way have come in after this one.
    await phone.ask((api) => api.catchUp());
    const now = recording.value;
    if (now) await save(now);
    lastSaved.value = now;
  });
}

export async function saveSetAside(earlier: Recording): Promise<void> {
  await attempt(async () => {
    await save(earlier);
    discard(earlier);
  });
}

export function discard(earlier: Recording): void {
  setAside.value = setAside.value.filter((other) => other !== earlier);
}

async function save({ setup, steps, fileName }: Recording): Promise<void> {
  downloadFile(await phone.ask((api) => api.save(setup, steps)), fileName);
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

/** In a worker of its own: whatever a file does to that, the phone's own episode is safe, and the memory is given back. */
async function read(file: File) {
  if (file.size > largestFile) throw new Error(`It is larger than ${bytes(largestFile)}, which no episode is.`);
  const reader = new PhoneClient();
  try {
    return await reader.ask((api) => api.open(file));
  } finally {
    reader.stop();
  }
}
