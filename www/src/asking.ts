// Asking the policy about the screen and the task on show.

import { batch, computed, effect, signal } from "@preact/signals-core";
import { isSameKey, keyed, type Key } from "./keyed";
import { askModel } from "./models/choice";
import { isPretrained } from "./models/state";
import type { Stage } from "./policy/host";
import { runOn, type Step } from "./policy/runner";
import type { Choice, Decision } from "./policy/types";
import { askPruner, pruned } from "./pruner/client";
import { cue } from "./real/state";
import { nextTurn, propose } from "./real/steps";
import { answer, answerKey, askedTask, isDeciding, options, picked, picture, report } from "./state";
import { questionKey, screenKey } from "./state";
import { messageOf } from "./ui/text";

export type Outcome = { step: Step } | { error: string } | { cancelled: string };

/** How the last run ended. */
export const outcome = keyed<Outcome | null>(answerKey, null);
/** How far the model is, while it works. */
export const stage = signal<Stage | null>(null);
/** The reply as far as it is written. */
export const draft = keyed<string | null>(questionKey, null);
/** Whether the last run gave an answer, which may have gone out of date since. */
export const hasAnswered = signal(false);

/** The work under way, and the question that the user last asked of it. */
const run = signal<{ control: AbortController; question: Key; screen: Key } | null>(null);
const isWanted = computed(() => run.value !== null && isSameKey(run.value.question, questionKey()));

export function startAsking(): void {
  isWanted.subscribe((now) => (isDeciding.value = now));
  // `nano` may go on loading, but a pretrained model would spend a minute on the old screen.
  effect(() => {
    if (!run.value || !isPretrained.value || isSameKey(run.value.screen, screenKey())) return;
    cancel("Cancelled, since the screen has changed.");
  });
  runOn.subscribe(() => cancel());
  cue.subscribe((now) => {
    if (!now) return;
    cancel();
    if (now.task) ask();
  });
}

/** Asks the question on show, unless the policy is at it already. */
export function ask(): void {
  if (isWanted.value) return;
  // Work on an older question goes on to this one, since stopping it would throw away the model's download.
  const underWay = isPretrained.value ? undefined : run.value?.control;
  if (!underWay) cancel();
  const control = underWay ?? new AbortController();
  run.value = { control, question: questionKey(), screen: screenKey() };
  if (!underWay) void work(control.signal);
}

/** Ends the run, if there is one, and drops the answer. */
export function cancel(why?: string): void {
  run.value?.control.abort();
  batch(() => {
    run.value = stage.value = draft.value = answer.value = null;
    hasAnswered.value = false;
    outcome.value = why ? { cancelled: why } : null;
  });
}

async function work(stopped: AbortSignal): Promise<void> {
  let ended: Outcome | null = null;
  while (!ended && isWanted.value) {
    const question = questionKey();
    const holds = () => !stopped.aborted && isSameKey(question, questionKey());
    const result = await decide(stopped, holds).catch((error: unknown) => ({ error: messageOf(error) }));
    if (stopped.aborted) return;
    if (holds()) ended = result;
  }
  batch(() => {
    run.value = stage.value = draft.value = null;
    outcome.value = ended;
    hasAnswered.value = !ended || "step" in ended;
  });
}

/** Gives null if the question has stopped holding. */
async function decide(stopped: AbortSignal, holds: () => boolean): Promise<Outcome | null> {
  const task = askedTask.value;
  if (!task) throw new Error("Type a task first, such as “open the Wi-Fi settings”.");
  await pruned();
  if (!report.value) throw new Error("The policy needs a dump that can be read. Paste one, or pick a sample.");
  const dump = await askPruner((api) => api.xml());
  if (!holds()) return null;

  const turn = nextTurn(task);
  const size = options.value.screen || undefined;
  const question = { dump, screenshot: picture.value?.file, task, size, context: turn?.context };
  const onStage = (now: Stage) => {
    if (stopped.aborted) return;
    stage.value = now;
    if (now.stage === "writing" && holds()) draft.value = now.text;
  };
  const step = await askModel(question, runOn.value, { signal: stopped, onStage });
  const { decision } = step;
  await pruned();
  const nodes = new Map(await Promise.all([decision, ...decision.choices].map(withNode)));
  if (!holds()) return null;

  batch(() => {
    draft.value = null;
    answer.value = { decision, nodes };
    picked.value = undefined;
  });
  if (turn) await propose(turn, decision, stopped);
  return { step };
}

async function withNode(choice: Decision | Choice): Promise<[Decision | Choice, number | null]> {
  const box = choice.action.element;
  return [choice, box ? await askPruner((api) => api.nodeAt(box)) : null];
}
