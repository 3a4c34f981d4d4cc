// Lets the chosen policy play: it proposes a move, and makes it once the user has had time to see it.

import { computed, signal } from "@preact/signals-core";
import { answerOfModel, dismissRefusal } from "../models/choice";
import { isPretrained, playerName } from "../models/state";
import { describeStage, describeStep } from "../policy/describe";
import type { Stage } from "../policy/host";
import type { Status } from "../ui/progress";
import { messageOf, sentence } from "../ui/text";
import { sleep } from "../waiting";
import { attempt, change, dropProposal, phone, revision } from "./phone";
import { draft, live, lookingAt, playable, policy, proposal, type Policy } from "./state";
import type { Move } from "./types";

/** How long a move is on show before it is made, in milliseconds. */
const glance = 700;

/** How many more steps the policy is to take. */
const owed = signal(0);
export const running = computed(() => owed.value === Infinity);
export const policyStatus = signal<Status>({ text: "" });
export const policyFailure = signal<string | null>(null);
/** About the model's latest move. */
export const policyWarnings = signal<string[]>([]);
/** The expert knows a task only by its template. */
export const canPlay = computed(() => playable.value && (policy.value !== "expert" || live.value?.template !== null));

/** False while the user has taken over. */
let holdsPhone = false;
let driving = false;
let proposedAt = 0;
let asking: AbortController | undefined;

/** A pretrained model keeps a core busy for a minute a step, so it works only on the steps that it is asked for. */
export const isSlow = () => policy.value === "model" && isPretrained.value;

/** Gives the phone to the policy for this many more steps. With none, it at most proposes. */
export function handOver(steps: number): void {
  holdsPhone = true;
  owed.value += steps;
  policyFailure.value = null;
  if (steps > 0) {
    lookingAt.value = null;
    dismissRefusal();
  }
  if (!driving) void drive();
}

export function pause(): void {
  owed.value = 0;
}

export function takeOver(): void {
  holdsPhone = false;
  pause();
  dropProposal();
  policyWarnings.value = [];
  if (isSlow()) asking?.abort();
}

/** Like `takeOver`, and also ends whatever the model is doing for the phone, such as a download. */
export function cancel(): void {
  takeOver();
  asking?.abort();
  policyStatus.value = { text: "" };
}

export function choosePolicy(next: Policy): void {
  cancel();
  policy.value = next;
  handOver(0);
}

async function drive(): Promise<void> {
  driving = true;
  while (holdsPhone && canPlay.value && (owed.value > 0 || (!proposal.value && !isSlow()))) {
    await (proposal.value ? carryOut(proposal.value) : propose());
  }
  pause();
  driving = false;
}

async function propose(): Promise<void> {
  const asked = revision();
  try {
    const move = await (policy.value === "model" ? modelMove() : phone.ask((api) => api.ask(policy.value)));
    if (asked !== revision()) return;
    proposal.value = move;
    proposedAt = performance.now();
  } catch (error) {
    policyStatus.value = { text: "" };
    if (asked !== revision()) return;
    policyFailure.value = messageOf(error);
    takeOver();
  } finally {
    draft.value = null;
  }
}

async function carryOut(move: Move): Promise<void> {
  await sleep(proposedAt + glance - performance.now());
  if (move !== proposal.value || owed.value === 0) return;
  owed.value -= 1;
  if (!(await attempt(() => change((api) => api.advance(move.decision, move.player ?? policy.value))))) takeOver();
}

async function modelMove(): Promise<Move> {
  const { signal } = (asking = new AbortController());
  const question = await phone.ask((api) => api.question());
  const step = await answerOfModel(question, "auto", { signal, onStage: showStage });
  const { decision, placement } = step;
  const fallback = placement.failure ? ` WebGPU could not be used. ${placement.failure}` : "";
  policyStatus.value = { text: describeStep(step) + fallback };
  policyWarnings.value = (decision.warnings ?? []).map(sentence);
  return phone.ask((api) => api.adopt(decision, playerName.value));
}

function showStage(now: Stage): void {
  policyStatus.value = describeStage(now);
  draft.value = now.stage === "writing" ? now.text : null;
}
