// Connecting a phone, and bringing its screen into the inspector.

import { batch } from "@preact/signals-core";
import type { AdbScript, Look, RealPhone } from "../adb/types";
import { replaceDump } from "../input";
import { askPruner } from "../pruner/client";
import { options, picture } from "../state";
import { messageOf } from "../ui/text";
import { addressOf, download } from "../wasm/download";
import { apps, caution, cue, failure, look, phone, sizeOf, task, work } from "./state";

const adbInterface = { classCode: 0xff, subclassCode: 0x42, protocolCode: 1 };
const instead = "You can still paste a dump, or use `tapwright run --phone adb`.";

/** Of the work under way. */
let working: AbortController | undefined;

/** Does `job` unless other work is under way, and shows its failure. It gives nothing if it failed or was stopped. */
export async function attempt<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  if (working) return undefined;
  const { signal } = (working = new AbortController());
  failure.value = caution.value = null;
  try {
    return await job(signal);
  } catch (error) {
    if (!signal.aborted) failure.value = messageOf(error);
    return undefined;
  } finally {
    working = undefined;
    work.value = null;
  }
}

export async function connect(): Promise<void> {
  await attempt(async (signal) => {
    const device = await chooseDevice();
    work.value = { kind: "connecting", text: "Connecting…" };
    // A failed import says nothing of its cause, and Chromium would not try it again.
    await download(["adb.js"], { waitForBuild: false, onProgress: () => undefined });
    const script = (await import(addressOf("adb.js"))) as AdbScript;
    const text = "Unlock the phone and accept “Allow USB debugging?”. With “Always allow” it will not ask again.";
    const connected = await script.connect(device, {
      signal,
      readDump: (xml, { width, height }) => askPruner(async (api) => api.read(xml, `${width}x${height}`)),
      onAsking: () => (work.value = { kind: "connecting", text }),
    });
    task.value = null;
    phone.value = connected;
    void connected.gone.then(() => {
      if (phone.value !== connected) return;
      failure.value ??= "The phone was unplugged, or it ended the connection.";
      release();
    });
  });
  await capture();
}

/** Also gives up on a phone that is still connecting. An action is never cut short, since it may have to tidy up. */
export function disconnect(): void {
  if (work.value?.kind === "acting") return;
  working?.abort();
  failure.value = caution.value = null;
  release();
}

export async function capture(): Promise<void> {
  const connected = phone.value;
  if (!connected) return;
  await attempt(async () => {
    work.value = { kind: "looking", text: "Reading the screen…" };
    apps.value = await connected.apps();
    show(await lookAt(connected));
  });
}

/** Until the new look is shown, nothing can be proposed on the old one. */
export async function lookAt(connected: RealPhone): Promise<Look> {
  work.value = { kind: "looking", text: "Reading the screen…" };
  look.value = null;
  return connected.look();
}

export function show(next: Look): void {
  const { xml, shot } = next;
  batch(() => {
    picture.value = null;
    const { width = 0, height = 0 } = shot?.pixels ?? {};
    replaceDump(xml, shot && { name: "The phone's screenshot", file: shot.file, width, height });
    // A dump alone does not tell the size: a dialog's spans only part of the screen.
    options.value = { ...options.value, screen: sizeOf(next) };
    look.value = next;
  });
}

export function endTask(ending: string): void {
  if (task.value?.ending !== null) return;
  task.value = { ...task.value, ending };
  cue.value = { task: null };
}

function release(): void {
  void phone.value?.close();
  endTask("The task ended with the connection.");
  phone.value = look.value = null;
}

/** It comes before any download, since the browser shows its list only just after a click. */
async function chooseDevice(): Promise<USBDevice> {
  if (!isSecureContext) throw new Error(`USB needs a page that is served over HTTPS or from localhost. ${instead}`);
  if (!("usb" in navigator)) throw new Error(`This browser has no WebUSB; Chrome and Edge do. ${instead}`);
  try {
    return await navigator.usb.requestDevice({ filters: [adbInterface] });
  } catch (cause) {
    const why =
      cause instanceof DOMException && cause.name === "NotFoundError"
        ? "No phone was chosen. If yours is not listed, turn on USB debugging on it, and use a data cable."
        : `The browser refused USB to this page. ${messageOf(cause)}`;
    throw new Error(why, { cause });
  }
}
