// Holds the simulated phone or the driver of a phone on USB, away from the page's thread.

import { expose } from "comlink";
import type { Decision, Question } from "../policy/types";
import type { DriverHost, SavedKeyboard, UsbExports, UsbPhone } from "../real/types";
import { messageOf } from "../ui/text";
import { cjkFont, filesOf, instantiate } from "../wasm/bundle";
import { download, type Progress } from "../wasm/download";
import { readApp } from "./app-reader";
import type { AppSource, Episode, FontStage, Gesture, Live, Move, Origin, PhoneBundle } from "./types";

let bundle: PhoneBundle | undefined;
let current: Live | undefined;
let driver: UsbPhone | undefined;
let hasFont = false;
let reportFont: ((stage: FontStage) => void) | undefined;
let lastCall: Promise<unknown> = Promise.resolve();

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

/** A call that waits for the font must not be overtaken by the next. */
function inTurn<Given extends unknown[], Result>(work: (...given: Given) => Result | Promise<Result>) {
  return (...given: Given): Promise<Result> => {
    const result = lastCall.then(() => work(...given));
    lastCall = result.catch(() => undefined);
    return result;
  };
}

/** Loads the font for Chinese if `episode` needs it. Returns why it could not, and then tries again at the next call. */
async function provideFont(episode: Live): Promise<string | undefined> {
  if (hasFont || !episode.needsCjkFont()) return undefined;
  reportFont?.("downloading");
  try {
    const [font] = await download([cjkFont], { waitForBuild: false, onProgress: () => undefined });
    phone().setCjkFont(font);
    hasFont = true;
    reportFont?.(font);
  } catch (error) {
    reportFont?.("failed");
    return messageOf(error);
  }
  for (const drawn of new Set([episode, current])) drawn?.redraw();
  return undefined;
}

/** A call that changes the live episode, and gives what it has become. */
function changing<Given extends unknown[]>(change: (...given: Given) => void) {
  return inTurn(async (...given: Given): Promise<Episode> => {
    change(...given);
    const fontFailure = await provideFont(live());
    return { ...live().view(), fontFailure };
  });
}

const api = {
  async load(onProgress: (progress: Progress) => void, onFont: (stage: FontStage) => void) {
    reportFont = onFont;
    const [module] = await download(filesOf("phone"), { waitForBuild: true, onProgress });
    bundle = await instantiate<PhoneBundle>("phone", module);
  },

  apps: () => phone().apps(),
  readApp: (source: AppSource) => readApp(phone(), source),
  open: async (file: Blob) => phone().openEpisode(await bytesOf(file)),

  start: changing((origin: Origin) => {
    const next = phone().Live.start(origin);
    current?.free();
    current = next;
  }),

  advance: changing((decision: Decision, player: string) => live().advance(decision, player)),
  perform: changing((gesture: Gesture) => live().perform(gesture)),
  undo: changing(() => live().undo()),
  edit: changing((erased: number, added: string) => {
    if (!live().edit(erased, added)) throw new Error("No field has the focus, so nothing was typed. Tap a field first.");
  }),

  question: inTurn((): Question => {
    const turn = live().turn();
    return { ...turn, screenshot: new Blob([turn.screenshot]) };
  }),

  ask: inTurn((policy: string) => live().ask(policy)),
  adopt: inTurn((decision: Decision, player: string) => live().adopt(decision, player)),
  /** Is answered after all earlier calls. */
  catchUp: inTurn(() => undefined),

  /** By playing it again, so that the page can save an episode that this worker no longer holds. */
  save: inTurn(async (origin: Origin, steps: Move[]) => {
    const episode = phone().Live.start(origin);
    try {
      for (const { decision, player } of steps) episode.advance(decision, player ?? "");
      const failure = await provideFont(episode);
      if (failure) throw new Error(`The episode was not saved, since its screenshots need the font for Chinese. ${failure}`);
      return new Blob([episode.save()], { type: "application/zip" });
    } finally {
      episode.free();
    }
  }),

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
