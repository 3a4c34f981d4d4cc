// A task on the phone, step by step: the policy proposes, and only `confirm` acts.

import type { Look } from "../adb/types";
import type { Action, Context, Decision } from "../policy/types";
import { counted, messageOf } from "../ui/text";
import { hasChanged } from "./change";
import { attempt, lookAt, show } from "./link";
import { fingerprintOf, goesInCircles } from "./loops";
import { apps, caution, cue, isTaskEdited, look, pending, phone, proposed, shownLook, task, work } from "./state";
import type { Proposal, Task } from "./state";
import { fingerPath } from "./swipe";

/** `Episode::MAX_STEPS`. */
const mostSteps = 50;

/** What the policy is asked about. */
export interface Turn {
  look: Look;
  task: Task;
  context: Context;
}

export const reachesThePhone = ({ name }: Action) => !["Finish", "Take Over", "Note", "Unreadable"].includes(name);

/** The next turn of the task with this text, or the first of a new one. There is none unless the phone is on show. */
export function nextTurn(text: string): Turn | undefined {
  const shown = shownLook.value;
  if (!shown) return undefined;
  if (task.value?.text !== text || task.value.ending) task.value = { text, steps: [], previous: null, ending: null };
  const { steps, previous } = task.value;
  const context = { app: shown.app, apps: apps.value, history: steps.map(({ decision }) => decision), previous };
  return { look: shown, task: task.value, context };
}

/** Puts the policy's answer before the user, unless it ends the task. */
export async function propose(turn: Turn, decision: Decision, signal: AbortSignal): Promise<void> {
  const { action } = decision;
  const [path, fingerprint] = await Promise.all([fingerPath(action, turn.look.size), fingerprintOf(turn.look, action)]);
  if (signal.aborted || turn.look !== shownLook.value || turn.task !== task.value) return;

  const proposal = { decision, action, path, fingerprint, look: turn.look, task: turn.task };
  const after = withStep(proposal);
  if (!reachesThePhone(action) && after.ending) task.value = after;
  else if (goesInCircles(after.steps)) task.value = { ...turn.task, ending: "Stopped: the policy goes round in circles." };
  else proposed.value = proposal;
}

/** Carries out the step that is on show, and asks for the next. */
export async function confirm(): Promise<void> {
  const [proposal, connected] = [pending.value, phone.value];
  if (!proposal || !connected) return;
  const goesOn = await attempt(async () => {
    if (reachesThePhone(proposal.action)) {
      work.value = { kind: "looking", text: "Checking that the phone still shows this screen…" };
      const now = await connected.look();
      if (proposal !== pending.value) return false;
      if (hasChanged(proposal, now)) {
        caution.value = "The phone's screen had changed, so that step was not carried out. This is the new screen.";
        show(now);
        return true;
      }
    }

    work.value = { kind: "acting", text: "Carrying out the step…" };
    look.value = null;
    await connected.carryOut(proposal).catch((cause: unknown) => {
      cue.value = { task: null };
      const doubt = phone.value ? "" : " That step may have been carried out in part.";
      throw new Error(messageOf(cause) + doubt, { cause });
    });
    const ending = task.value?.ending;
    task.value = { ...withStep(proposal), ...(ending && { ending }) };
    show(await lookAt(connected));
    return true;
  });
  if (goesOn && task.value?.ending === null && !isTaskEdited.value) cue.value = { task: task.value.text };
}

function withStep({ decision, fingerprint, look, task }: Proposal): Task {
  const steps = [...task.steps, { decision, fingerprint }];
  return { ...task, steps, previous: look.xml, ending: endingOf(steps) };
}

/** As `Run::is_over`. */
function endingOf(steps: Task["steps"]): string | null {
  const [last, before] = steps.map(({ decision }) => decision.action.name).reverse();
  if (last === "Finish") return `Finished after ${counted(steps.length, "step")}.`;
  if (last === "Unreadable" && before === "Unreadable") return "Stopped: the model's replies name no action.";
  return steps.length >= mostSteps ? `Stopped at the limit of ${mostSteps} steps.` : null;
}
