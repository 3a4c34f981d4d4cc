// The ways in which a dump and its screenshot arrive. All of them end in `source` and `picture`.

import { batch } from "@preact/signals-core";
import { keyed } from "./keyed";
import { samples, type Sample } from "./samples";
import { openedSample, opening, options, picture, source, view, type Opening, type Picture, type Source } from "./state";
import { messageOf } from "./ui/text";
import { until } from "./waiting";
import { addressOf } from "./wasm/download";

/** Why the last thing opened could not be used. */
export const openingError = keyed<string | null>(() => [opening.value, source.value], null);

/** A picture that was added while none of the user's dumps was open. It is meant for the one that comes next. */
let early: Picture | null = null;
/** Counts what the user has given, so that a slow sample or file never overwrites what came after it. */
let revision = 0;

/** Not before the inspector is on show: whoever came for the phone needs neither a sample nor the pruner. */
export async function openFirstSample(): Promise<void> {
  await until(() => view.value === "inspector");
  if (revision === 0) await openSample(samples[0]);
}

export function editDump(next: Source): void {
  revision += 1;
  source.value = next;
}

/** `size` is the screen's, where it is known better than from the dump. */
export function replaceDump(next: Source, itsPicture?: Picture | null, size = ""): void {
  const waiting = picture.value === early ? early : null;
  open({ original: next }, itsPicture === undefined ? waiting : itsPicture, size);
  // Emptying the box is a step on the way to the dump.
  if (next === "" && itsPicture === undefined) early = waiting;
}

/** A screenshot and a size are of one dump, so all three change at once. */
function open(next: Opening, itsPicture: Picture | null, size = ""): void {
  early = null;
  batch(() => {
    opening.value = next;
    editDump(next.original);
    picture.value = itsPicture;
    options.value = { ...options.value, screen: size };
  });
}

export function clearInput(): void {
  replaceDump("", null);
}

/** Opens a dump, a screenshot, or one of each. */
export async function openFiles([dump, ...moreDumps]: File[], [image, ...moreImages]: File[]): Promise<void> {
  if (moreImages.length + moreDumps.length > 0) {
    openingError.value = "Open one dump and one screenshot at a time. For a whole folder, use `tapwright prune DIR`.";
    return;
  }
  const asked = ++revision;
  const [meantFor, isEarly] = [opening.value, source.value === "" || openedSample.value !== undefined];
  const read = image && (await readPicture(image.name, image).catch(messageOf));
  const [opened, error] = typeof read === "string" ? [null, read] : [read, null];
  if (dump ? asked !== revision : meantFor !== opening.value) return;

  if (dump) {
    replaceDump(dump, opened);
  } else if (opened) {
    picture.value = opened;
    early = isEarly ? opened : null;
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
    if (asked === revision) open({ original: text, sample }, opened);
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
      `The file ${name} is not a readable PNG, JPEG or WebP picture. ` +
        "A redirect in PowerShell damages `screencap` output: save it on the phone and use `adb pull`.",
    );
  });
  const { width, height } = bitmap;
  bitmap.close();
  return { name, file, width, height };
}
