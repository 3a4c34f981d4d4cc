// The user's own steps. Each takes the phone away from the policy.

import { dismissRefusal } from "../models/choice";
import type { Action } from "../policy/types";
import { attempt, change, type Change } from "./phone";
import { takeOver } from "./player";
import { lookingAt, moving } from "./state";
import type { Gesture } from "./types";

export function perform(gesture: Gesture): void {
  move((api) => api.perform(gesture));
}

export function act(action: Action): void {
  perform({ action });
}

/** Takes characters off the end of the focused field, and adds others. Edits in a row are one step. */
export function edit(erased: number, added: string): void {
  void intervene((api) => api.edit(erased, added));
}

export function undo(): void {
  move((api) => api.undo());
}

function move(use: Change): void {
  moving.value += 1;
  void intervene(use).finally(() => (moving.value -= 1));
}

function intervene(use: Change): Promise<boolean> {
  takeOver();
  dismissRefusal();
  lookingAt.value = null;
  return attempt(() => change(use));
}
