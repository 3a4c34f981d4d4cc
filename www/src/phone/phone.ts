// The simulated phone, and the one way to change it.

import { batch } from "@preact/signals-core";
import type { Remote } from "comlink";
import { keepFile } from "../offline/keep";
import { addFallbackFont } from "../ui/fallback-font";
import { describeProgress } from "../ui/progress";
import { messageOf } from "../ui/text";
import { cjkFont } from "../wasm/bundle";
import { PhoneClient } from "./client";
import { awaitsFont, failure, live, loading, pending, proposal } from "./state";
import type { Episode } from "./types";
import type { PhoneWorker } from "./worker";

export type Change = (api: Remote<PhoneWorker>) => Promise<Episode>;

export const phone = new PhoneClient(
  (progress) => (loading.value = describeProgress("the phone", progress)),
  (font) => {
    awaitsFont.value = font === "downloading";
    if (typeof font === "string") return;
    keepFile(cjkFont);
    addFallbackFont(font);
  },
);

let revisions = 0;

/** Differs after anything has happened that makes a policy's answer out of date. */
export function revision(): number {
  return revisions;
}

export function dropProposal(): void {
  revisions += 1;
  proposal.value = null;
}

/** Does `work`, and shows its error if it fails. Returns whether it succeeded. */
export async function attempt(work: () => Promise<void>): Promise<boolean> {
  pending.value += 1;
  failure.value = null;
  try {
    await work();
    return true;
  } catch (error) {
    failure.value = messageOf(error);
    return false;
  } finally {
    pending.value -= 1;
  }
}

/** Lets `use` change the phone, and keeps `live` in step. `onChange` is called just before `live` follows. */
export async function change(use: Change, onChange?: (now: Episode) => void): Promise<void> {
  dropProposal();
  const now = await phone.ask(use);
  const earlier = live.value?.screens.slice(0, now.steps.length) ?? [];
  batch(() => {
    // A policy may have been asked meanwhile.
    dropProposal();
    onChange?.(now);
    live.value = { ...now, screens: [...earlier, ...now.screens] };
  });
}
