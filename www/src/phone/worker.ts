// Holds the simulated phone or the driver of a phone on USB, away from the page's thread.

import { expose } from "comlink";
import type { Decision, Question } from "../policy/types";
import type { DriverHost, SavedKeyboard, UsbExports, UsbPhone } from "../real/types";
import { filesOf, instantiate } from "../wasm/bundle";
import { download, type Progress } from "../wasm/download";
import type { Gesture, Live, Move, PhoneBundle, Setup } from "./types";

let bundle: PhoneBundle | undefined;
let current: Live | undefined;
let driver: UsbPhone | undefined;

function phone(): PhoneBundle {
  if (!bundle) throw new Error("The phone is not loaded.");
  return bundle;
}

function live(): Live {
  if (!current) throw new Error("The phone has no task. Start one first.");
  return current;
}

function usb(): UsbPhone {
  if (!driver) throw new Error("The phone's driver has stopped. Disconnect the phone, and connect it again.");
  return driver;
}

const bytesOf = async (file: Blob) => new Uint8Array(await file.arrayBuffer());

const api = {
  async load(onProgress: (progress: Progress) => void) {
    const [module] = await download(filesOf("phone"), { waitForBuild: true, onProgress });
    bundle = await instantiate<PhoneBundle>("phone", module);
  },

  templates: () => phone().templates(),
  open: async (file: Blob) => phone().openEpisode(await bytesOf(file)),

  start({ task, seed }: Setup) {
    const next = phone().Live.start(task, seed);
    current?.free();
    current = next;
    return next.view();
  },

  advance(decision: Decision, player: string) {
    live().advance(decision, player);
    return live().view();
  },

  perform(gesture: Gesture) {
    live().perform(gesture);
    return live().view();
  },

  edit(erased: number, added: string) {
    if (!live().edit(erased, added)) throw new Error("No field has the focus, so nothing was typed. Tap a field first.");
    return live().view();
  },

  undo() {
    live().undo();
    return live().view();
  },

  question(): Question {
    const turn = live().turn();
    return { ...turn, screenshot: new Blob([turn.screenshot]) };
  },

  ask: (policy: string) => live().ask(policy),
  adopt: (decision: Decision, player: string) => live().adopt(decision, player),

  /** By playing it again, so that the page can save an episode that this worker no longer holds. */
  save({ task, seed }: Setup, steps: Move[]) {
    const episode = phone().Live.start(task, seed);
    try {
      for (const { decision, player } of steps) episode.advance(decision, player ?? "");
      return new Blob([episode.save()], { type: "application/zip" });
    } finally {
      episode.free();
    }
  },

  async openUsb(host: DriverHost, savedKeyboard: SavedKeyboard | null) {
    const next = await phone().UsbPhone.open(host, savedKeyboard);
    driver?.free();
    driver = next;
  },

  usbApps: () => usb().apps(),
  usbCapture: () => usb().capture(),
  usbPerform: (decision: Decision) => usb().perform(decision),
  screenChanged: (...given: Parameters<UsbExports["screenChanged"]>) => phone().screenChanged(...given),
  fingerPath: (...given: Parameters<UsbExports["fingerPath"]>) => phone().fingerPath(...given),
  isLoop: (...given: Parameters<UsbExports["isLoop"]>) => phone().isLoop(...given),
};

export type PhoneWorker = typeof api;

expose(api);
