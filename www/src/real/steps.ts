// A task on the phone, step by step: the policy proposes, and only `confirm` acts.

import type { Action, Context, Decision } from "../policy/types";
import { counted, messageOf } from "../ui/text";
import { fingerPath, isLoop, screenChanged, type Capture } from "./driver";
import { attempt, recapture, show } from "./link";
import { apps, caution, cue, decisionOf, isTaskEdited, latestCapture, pending, phone, proposed } from "./state";
import { shownCapture, task, work, type Proposal, type Task } from "./state";

/** `Episode::MAX_STEPS`. */
const mostSteps = 50;
const inCircles = "Stopped: the policy goes round in circles.";

/** What the policy is asked about. */
export interface Turn {
  capture: Capture;
  task: Task;
  context: Context;
}

export const reachesThePhone = ({ name }: Action) => !["Finish", "Take Over", "Note", "Unreadable"].includes(name);

/** The next turn of the task with this text, or the first of a new one. There is none unless the phone is on show. */
export function nextTurn(text: string): Turn | undefined {
  const shown = shownCapture.value;
  if (!shown) return undefined;
  if (task.value?.text !== text || task.value.ending) task.value = { text, steps: [], previous: null, ending: null };
  const { steps, previous } = task.value;
  const [history, earlier_screens] = [steps.map(({ decision }) => decision), steps.map(({ summary }) => summary)];
  const context = { app: shown.app, apps: apps.value, history, previous, earlier_screens };
  return { capture: shown, task: task.value, context };
}

/** Why a step did nothing, if that is known. */
export const whyUndone = ({ action, no_effect }: Decision) => no_effect ?? action.cause;

/** Puts the policy's answer before the user, unless it ends the task. */
export async function propose(turn: Turn, decision: Decision, signal: AbortSignal): Promise<void> {
  const { capture, task: of } = turn;
  const pathOf = (it: Decision) => fingerPath(it, capture.size);
  const [path, ...choicePaths] = await Promise.all([pathOf(decision), ...decision.choices.map(decisionOf).map(pathOf)]);
  if (signal.aborted || capture !== shownCapture.value || of !== task.value) return;

  const proposal = { decision, action: decision.action, path, choicePaths, capture, task: of };
  const after = withStep(proposal);
  if (!reachesThePhone(decision.action) && after.ending) task.value = after;
  else proposed.value = proposal;
}

/** Performs the step that is on show, and asks for the next. */
export async function confirm(): Promise<void> {
  const [proposal, connected] = [pending.value, phone.value];
  if (!proposal || !connected) return;
  const goesOn = await attempt(async () => {
    if (reachesThePhone(proposal.action)) {
      work.value = { kind: "capturing", text: "Checking that the phone still shows this screen…" };
      const now = await connected.capture();
      const hasChanged = await screenChanged(proposal.capture, now, proposal.decision);
      if (proposal !== pending.value) return false;
      if (hasChanged) {
        caution.value = "The phone's screen had changed, so that step was not carried out. This is the new screen.";
        show(now);
        return true;
      }
    }

    work.value = { kind: "acting", text: "Carrying out the step…" };
    latestCapture.value = null;
    const perform = () => connected.perform(proposal.decision).catch((cause: unknown) => {
      cue.value = { task: null };
      const doubt = phone.value ? "" : " That step may have been carried out in part.";
      throw new Error(messageOf(cause) + doubt, { cause });
    });
    // A touch on a covered element comes with the reason for holding it back.
    const refusal = proposal.decision.no_effect ?? (await perform());
    // Before the capture, which may fail.
    record(withStep(proposal, refusal));
    const next = await recapture(connected);
    const after = withStep(proposal, refusal ?? next.noEffect ?? undefined);
    const moves = after.steps.map(({ screen, decision }) => [screen, decision.action] as const);
    record({ ...after, ending: (await isLoop(moves, next.hash)) ? inCircles : after.ending });
    show(next);
    return true;
  });
  if (goesOn && task.value?.ending === null && !isTaskEdited.value) cue.value = { task: task.value.text };
}

/** A task that has ended meanwhile stays so. */
function record(after: Task): void {
  task.value = { ...after, ending: task.value?.ending ?? after.ending };
}

function withStep({ decision, capture, task }: Proposal, no_effect?: string): Task {
  const steps = [...task.steps, { decision: { ...decision, no_effect }, screen: capture.hash, summary: capture.summary }];
  return { ...task, steps, previous: capture.xml, ending: endingOf(steps) };
}

/** As `Run::ending`, for a user who is there to take over. */
function endingOf(steps: Task["steps"]): string | null {
  const [last, before] = steps.map(({ decision }) => decision.action.name).reverse();
  if (last === "Finish") return `Finished after ${counted(steps.length, "step")}.`;
  if (last === "Unreadable" && before === "Unreadable") return "Stopped: the model's replies name no action.";
  return steps.length >= mostSteps ? `Stopped at the limit of ${mostSteps} steps.` : null;
}
