// Notices a policy that goes round in circles, by the rule of `crates/cli/src/run/loops.rs`.

import type { Look } from "../adb/types";
import { digestOf } from "../digest";
import type { Action } from "../policy/types";
import type { Task } from "./state";

const longestCycle = 8;
const rounds = 3;
/** A page may load for a while. */
const roundsOfWaiting = 10;

/** The same for the same action on the same screen. */
export async function fingerprintOf({ elements, shot }: Look, action: Action): Promise<string> {
  // A map or a page without a dump moves in its pixels alone. The status bar's clock is left out.
  const pixels = !elements || action.name.startsWith("Swipe") ? shot?.pixels.data : undefined;
  const digest = pixels && (await digestOf("SHA-256", pixels.subarray(pixels.length / 10)));
  return JSON.stringify([action, elements, digest]);
}

export function goesInCircles(steps: Task["steps"]): boolean {
  for (let length = 1; length <= longestCycle; length++) {
    const onlyWaits = steps.slice(-length).every(({ decision }) => decision.action.name === "Wait");
    const span = length * (onlyWaits ? roundsOfWaiting : rounds);
    const last = steps.slice(-span).map(({ fingerprint }) => fingerprint);
    if (last.length === span && last.every((it, at) => it === last[at % length])) return true;
  }
  return false;
}
