// The ways in which a dump and its screenshot arrive. All of them end in `source` and `picture`.

import { batch, signal } from "@preact/signals-core";
import type { Sample } from "./samples";
import { dumpsOpened, options, picture, source, suggestedTask, type Picture, type Source } from "./state";
import { messageOf } from "./ui/text";
import { addressOf } from "./wasm/download";

/** The sample on show, until it is edited or replaced. */
export const openedSample = signal<Sample | null>(null);
/** Why the last thing opened could not be used. */
export const openingError = signal<string | null>(null);

/** A picture that came with a dump leaves with it; one that was added by itself waits for the next dump. */
let pictureCameWithDump = false;
/** Counts changes of the dump, so that a slow sample never overwrites what was pasted meanwhile. */
let revision = 0;

export function editDump(next: Source): void {
  revision += 1;
  batch(() => {
    source.value = next;
    openedSample.value = null;
    openingError.value = null;
  });
}

export function replaceDump(next: Source, itsPicture: Picture | null = null): void {
  batch(() => {
    editDump(next);
    dumpsOpened.value += 1;
    // The size that was typed for the last dump would silently cut this one.
    options.value = { ...options.value, screen: "" };
    suggestedTask.value = "";
    if (itsPicture || pictureCameWithDump) picture.value = itsPicture;
    pictureCameWithDump = itsPicture !== null;
  });
}

export function clearInput(): void {
  replaceDump("");
  picture.value = null;
}

/** Opens a dump, a screenshot, or one of each. */
export async function openFiles(files: File[]): Promise<void> {
  const [image, ...moreImages] = files.filter((file) => file.type.startsWith("image/"));
  const [dump, ...moreDumps] = files.filter((file) => !file.type.startsWith("image/"));
  if (moreImages.length + moreDumps.length > 0) {
    openingError.value = "Open one dump and one screenshot at a time. For a whole folder, use `tapwright prune DIR`.";
    return;
  }

  let error: string | null = null;
  let opened: Picture | null = null;
  try {
    if (image) opened = await readPicture(image.name, image);
  } catch (cause) {
    error = messageOf(cause);
  }
  if (dump) {
    replaceDump(dump, opened);
  } else if (opened) {
    picture.value = opened;
    pictureCameWithDump = false;
  }
  openingError.value = error;
}

export async function openSample(sample: Sample): Promise<void> {
  const asked = ++revision;
  try {
    const [text, image] = await Promise.all([
      fetchSample(sample.dump).then((file) => file.text()),
      sample.picture ? fetchSample(sample.picture) : null,
    ]);
    const opened = sample.picture && image ? await readPicture(sample.picture, image) : null;
    if (asked !== revision) return;
    batch(() => {
      picture.value = null;
      replaceDump(text, opened);
      openedSample.value = sample;
      suggestedTask.value = sample.task;
    });
  } catch (cause) {
    if (asked === revision) openingError.value = `The sample could not be loaded: ${messageOf(cause)}`;
  }
}

async function fetchSample(name: string): Promise<Blob> {
  const response = await fetch(addressOf(`samples/${name}`));
  if (!response.ok) throw new Error(`HTTP ${response.status} for ${name}.`);
  return response.blob();
}

async function readPicture(name: string, file: Blob): Promise<Picture> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(
      `${name} is not a readable PNG, JPEG or WebP picture. ` +
        "A redirect in PowerShell damages `screencap` output: save it on the phone and use `adb pull`.",
    );
  });
  const { width, height } = bitmap;
  bitmap.close();
  return { name, file, width, height };
}
