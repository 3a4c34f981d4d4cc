// Lets the chosen policy play: it proposes a move, and makes it once the user has had time to see it.

import { computed, signal } from "@preact/signals-core";
import { checkpointToRun } from "../policy/checkpoint";
import { describePlacement, describeStage } from "../policy/describe";
import { Runner } from "../policy/runner";
import type { Status } from "../ui/progress";
import { messageOf } from "../ui/text";
import { attempt, change, dropProposal, phone, revision } from "./phone";
import { live, lookingAt, playable, policy, proposal, type Policy } from "./state";
import type { Move } from "./types";

/** How long a move is on show before it is made, in milliseconds. */
const glance = 700;

/** How many more steps the policy is to take. */
const owed = signal(0);
export const running = computed(() => owed.value === Infinity);
export const policyStatus = signal<Status>({ text: "" });
export const policyFailure = signal<string | null>(null);
/** The expert knows a task only by its template. */
export const canPlay = computed(() => playable.value && (policy.value !== "expert" || live.value?.template !== null));

/** False while the user has taken over. */
let holdsPhone = false;
let driving = false;
let proposedAt = 0;
let nano: Runner | undefined;

/** Gives the phone to the policy for this many more steps. With none, it only proposes. */
export function handOver(steps: number): void {
  holdsPhone = true;
  owed.value += steps;
  policyFailure.value = null;
  if (steps > 0) lookingAt.value = null;
  if (!driving) void drive();
}

export function pause(): void {
  owed.value = 0;
}

export function takeOver(): void {
  holdsPhone = false;
  pause();
  dropProposal();
}

export function choosePolicy(next: Policy): void {
  takeOver();
  // A download that is under way would hold the next policy up.
  nano?.stop();
  nano = undefined;
  policyStatus.value = { text: "" };
  policy.value = next;
  handOver(0);
}

async function drive(): Promise<void> {
  driving = true;
  while (holdsPhone && canPlay.value && (!proposal.value || owed.value > 0)) {
    await (proposal.value ? carryOut(proposal.value) : propose());
  }
  pause();
  driving = false;
}

async function propose(): Promise<void> {
  const asked = revision();
  try {
    const move = await (policy.value === "nano" ? askNano() : phone.ask((api) => api.ask(policy.value)));
    if (asked !== revision()) return;
    proposal.value = move;
    proposedAt = performance.now();
  } catch (error) {
    policyStatus.value = { text: "" };
    if (asked !== revision()) return;
    policyFailure.value = messageOf(error);
    takeOver();
  }
}

async function carryOut(move: Move): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, proposedAt + glance - performance.now()));
  if (move !== proposal.value || owed.value === 0) return;
  owed.value -= 1;
  if (!(await attempt(() => change((api) => api.advance(move.decision, policy.value))))) takeOver();
}

async function askNano(): Promise<Move> {
  const runner = (nano ??= new Runner("auto", (stage) => (policyStatus.value = describeStage(stage))));
  const question = await phone.ask((api) => api.question());
  const { decision, milliseconds, placement } = await runner.act(question, checkpointToRun());
  const fallback = placement.failure ? ` WebGPU could not be used. ${placement.failure}` : "";
  policyStatus.value = { text: `Ran on ${describePlacement(placement)} in ${Math.round(milliseconds)} ms.${fallback}` };
  return phone.ask((api) => api.adopt(decision, "nano"));
}
