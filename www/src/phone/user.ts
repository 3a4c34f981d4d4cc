// The user's own steps. Each takes the phone away from the policy.

import { batch } from "@preact/signals-core";
import type { Action } from "../policy/types";
import { attempt, change, type Change } from "./phone";
import { takeOver } from "./player";
import { lookingAt, typing } from "./state";
import type { Gesture } from "./types";

export function perform(gesture: Gesture): void {
  intervene((api) => api.perform(gesture, false));
}

export function act(action: Action): void {
  perform({ action });
}

/** Takes the place of the last step, if that was the user's typing too. */
export function type(text: string): void {
  const replacesLast = typing.value;
  // In one batch, so that the text box never sees the typing end.
  batch(() => {
    intervene((api) => api.perform({ action: { name: "Type", text } }, replacesLast));
    typing.value = true;
  });
}

export function undo(): void {
  intervene((api) => api.undo());
}

function intervene(use: Change): void {
  takeOver();
  lookingAt.value = null;
  void attempt(() => change(use));
}
