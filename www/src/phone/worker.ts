// Holds the simulated phone, away from the page's thread.

import { expose } from "comlink";
import type { Action, Decision, Question } from "../policy/types";
import type { Size } from "../pruner/types";
import { filesOf, instantiate } from "../wasm/bundle";
import { download, type Progress } from "../wasm/download";
import type { Gesture, Live, PhoneBundle } from "./types";

let bundle: PhoneBundle | undefined;
let current: Live | undefined;
let setAside: Live | undefined;

function phone(): PhoneBundle {
  if (!bundle) throw new Error("The phone is not loaded.");
  return bundle;
}

function live(): Live {
  if (!current) throw new Error("The phone has no task. Start one first.");
  return current;
}

const fileOf = (episode: Live) => new Blob([episode.save()], { type: "application/zip" });

const api = {
  async load(onProgress: (progress: Progress) => void) {
    const [module] = await download(filesOf("phone"), { waitForBuild: true, onProgress });
    bundle = await instantiate<PhoneBundle>("phone", module);
  },

  templates: () => phone().templates(),
  fingerPath: (action: Action, screen: Size) => phone().fingerPath(action, screen),
  open: async (file: Blob) => phone().openEpisode(new Uint8Array(await file.arrayBuffer())),

  start(task: string, seed: string, keepsCurrent: boolean) {
    const next = phone().Live.start(task, seed);
    if (keepsCurrent) [setAside, current] = [current, setAside];
    current?.free();
    current = next;
    return next.view();
  },

  advance(decision: Decision, player: string) {
    live().advance(decision, player);
    return live().view();
  },

  perform(gesture: Gesture, replacesLast: boolean) {
    if (replacesLast) live().undo();
    live().perform(gesture);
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
  save: () => fileOf(live()),
  saveSetAside: () => setAside && fileOf(setAside),
};

export type PhoneWorker = typeof api;

expose(api);
