// Connecting a phone, and bringing its screen into the inspector.

import { batch } from "@preact/signals-core";
import type { AdbScript } from "../adb/types";
import { replaceDump } from "../input";
import { options, picture } from "../state";
import { messageOf } from "../ui/text";
import { untilAborted } from "../waiting";
import { addressOf, download } from "../wasm/download";
import { loadDriver, RealPhone, type Capture } from "./driver";
import { apps, caution, cue, failure, latestCapture, phone, sizeOf, task, work } from "./state";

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
    const downloads = [download(["adb.js"], { waitForBuild: false, onProgress: () => undefined }), loadDriver()];
    await untilAborted(Promise.all(downloads), signal);
    const script = (await import(addressOf("adb.js"))) as AdbScript;
    const text = "Unlock the phone and accept “Allow USB debugging?”. With “Always allow” it will not ask again.";
    const onAsking = () => (work.value = { kind: "connecting", text });
    const connected = await RealPhone.open(await script.connect(device, { signal, onAsking }), signal);
    task.value = null;
    phone.value = connected;
    void connected.connection.gone.then(() => {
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
    work.value = { kind: "capturing", text: "Reading the screen…" };
    apps.value = await connected.apps();
    show(await recapture(connected));
  });
}

/** Until the new capture is shown, nothing can be proposed on the old one. */
export async function recapture(connected: RealPhone): Promise<Capture> {
  work.value = { kind: "capturing", text: "Reading the screen…" };
  latestCapture.value = null;
  return connected.capture();
}

export function show(next: Capture): void {
  const { xml, screenshot, file } = next;
  batch(() => {
    picture.value = null;
    replaceDump(xml, screenshot && file ? { name: "The phone's screenshot", file, ...screenshot.size } : null);
    // A dump alone does not tell the size: a dialog's spans only part of the screen.
    options.value = { ...options.value, screen: sizeOf(next) };
    latestCapture.value = next;
  });
}

export function endTask(ending: string): void {
  if (task.value?.ending !== null) return;
  task.value = { ...task.value, ending };
  cue.value = { task: null };
}

function release(): void {
  void phone.value?.connection.close();
  endTask("The task ended with the connection.");
  phone.value = latestCapture.value = null;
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
