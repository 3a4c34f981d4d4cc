// The phone on USB, and the task that the policy is doing on it.

import { computed, signal } from "@preact/signals-core";
import type { Action, Choice, Decision, ScreenSummary } from "../policy/types";
import { alternative, answer, options, picture, source, typedTask } from "../state";
import type { Capture, RealPhone } from "./driver";
import type { FingerPath, ScreenHash } from "./types";

export interface Task {
  text: string;
  /** The steps that the user confirmed, oldest first, each with the screen that it was made on. */
  steps: { decision: Decision; screen: ScreenHash; summary: ScreenSummary }[];
  /** The dump of the screen that the last of them was made on. */
  previous: string | null;
  /** How it ended, once it has. */
  ending: string | null;
}

/** A step that waits for the user's yes. */
export interface Proposal {
  decision: Decision;
  action: Action;
  path: FingerPath | null;
  /** One for each of the decision's choices. */
  choicePaths: (FingerPath | null)[];
  capture: Capture;
  task: Task;
}

export const phone = signal<RealPhone | null>(null);
export const apps = signal<string[]>([]);
/** The latest capture, unless the phone has been acted on since. */
export const latestCapture = signal<Capture | null>(null);
export const task = signal<Task | null>(null);
export const proposed = signal<Proposal | null>(null);

/** What the page is doing with the phone. It does one thing at a time. */
export const work = signal<{ kind: "connecting" | "capturing" | "acting"; text: string } | null>(null);
export const failure = signal<string | null>(null);
/** Why the last step that the user confirmed was left undone. */
export const caution = signal<string | null>(null);

/** Tells the policy's panel to drop its answer, and to run this task if there is one. */
export const cue = signal<{ task: string | null } | null>(null);

export const sizeOf = ({ size }: Capture) => `${size.width}x${size.height}`;

/** The capture, for as long as the inspector shows it just as it was taken. */
export const shownCapture = computed(() => {
  const now = latestCapture.value;
  const isShown = source.value === now?.xml && picture.value?.file === now.file;
  return isShown && options.value.screen === sizeOf(now) ? now : null;
});

/** Whether the "Task" field has stopped saying what the policy is doing. */
export const isTaskEdited = computed(() => task.value?.text !== typedTask.value);

/** The policy's reasoning was for another action, so it stays out of the history. */
export function decisionOf({ call, action, label, probability }: Choice): Decision {
  return { reply: call, action, label, log_probability: Math.log(probability), choices: [] };
}

/** A proposal holds only for the screen and the task that it was made for. It follows the action that is on show. */
export const pending = computed((): Proposal | null => {
  const now = proposed.value;
  if (now?.capture !== shownCapture.value || now.task !== task.value || isTaskEdited.value) return null;
  if (now.decision !== answer.value?.decision) return null;
  if (!alternative.value) return now;
  const decision = decisionOf(alternative.value);
  const path = now.choicePaths[now.decision.choices.indexOf(alternative.value)] ?? null;
  return { ...now, decision, action: decision.action, path };
});
