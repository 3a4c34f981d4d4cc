// Everything that the panels share. A node is named by its index in `report.nodes`.
//
// Only the inputs are plain signals. A result is derived from its input or keyed by it, so that it cannot outlive it.

import { computed, signal } from "@preact/signals-core";
import { isSameKey, keyed, type Key } from "./keyed";
import { model } from "./models/state";
import { runOn } from "./policy/runner";
import type { Choice, Decision } from "./policy/types";
import type { Options, Report, Size } from "./pruner/types";
import type { Sample } from "./samples";

/** A dump as it was given. A file stays unread, so that a large one is decoded or refused in the pruner's worker. */
export type Source = string | Blob;

export interface Picture extends Size {
  name: string;
  file: Blob;
}

/** A dump's arrival. It stands for that dump through all of its edits. */
export interface Opening {
  original: Source;
  sample?: Sample;
}

/** Which half of the page is on show. */
export const view = signal<"inspector" | "phone">("inspector");

// The inputs.

export const opening = signal<Opening>({ original: "" });
export const source = signal<Source>("");
export const picture = signal<Picture | null>(null);
export const options = signal<Options>({ format: "paper", remainNodes: false, noBounds: false, screen: "" });
/** What the "Task" field holds. */
export const typedTask = signal("");

/** The sample on show, until it is edited or replaced. */
export const openedSample = computed(() => (source.value === opening.value.original ? opening.value.sample : undefined));
/** The task that the open sample proposes. */
export const suggestedTask = computed(() => opening.value.sample?.task ?? "");
export const askedTask = computed(() => typedTask.value || suggestedTask.value);

// What the pruner makes of them.

export interface Pruning {
  /** The `pruningKey` that it answers. */
  key: Key;
  /** Both are null for an empty input. */
  report: Report | null;
  refusal: string | null;
  /** The same object for as long as an index means the same node: through options, and edits that move no node. */
  numbering: object;
}

export const pruningKey = (): Key => [opening.value, source.value, options.value];
/** The pruner's last answer stays on show while its dump is edited or its options change, but not with another dump. */
export const pruning = keyed<Pruning | null>(() => [opening.value], null);
export const isPruned = computed(() => pruning.value !== null && isSameKey(pruning.value.key, pruningKey()));
export const report = computed(() => pruning.value?.report ?? null);
export const refusal = computed(() => pruning.value?.refusal ?? null);
/** Whether the refusal is about the size that the user typed, and not about the dump. */
export const sizeIsRefused = computed(() => refusal.value?.startsWith("The Size field") ?? false);
export const numbering = computed(() => (report.value ? pruning.value?.numbering : undefined));

/** A signal for something that names nodes of the dump on show. */
export const ofNodes = <T>(absent: T) => keyed(() => [numbering.value], absent);

// What the policy makes of them.

export interface Answer {
  decision: Decision;
  /** The node that the decision's action, and each of its choices' actions, names. */
  nodes: Map<Decision | Choice, number | null>;
}

export const screenKey = (): Key => [opening.value, source.value, picture.value, options.value.screen];
export const questionKey = (): Key => [...screenKey(), askedTask.value];
export const answerKey = (): Key => [...questionKey(), model.value, runOn.value];

/** Whether the policy is being asked the question on show. */
export const isDeciding = signal(false);
export const answer = keyed<Answer | null>(answerKey, null);
/** The one of the answer's choices that the user prefers to the policy's own. */
export const alternative = keyed<Choice | null>(() => [answer.value], null);
/** The action that stands, and the node that it would touch. */
export const chosen = computed(() => {
  const stands = alternative.value ?? answer.value?.decision;
  return stands ? { action: stands.action, label: stands.label, node: answer.value?.nodes.get(stands) ?? null } : null;
});

// The marks that all views show.

export const hovered = ofNodes<number | null>(null);
export const matches = ofNodes<ReadonlySet<number>>(new Set());
/** The user's own selection, which is null once cleared. Without one, the selection follows the policy's choice. */
export const picked = ofNodes<number | null | undefined>(undefined);
export const selected = computed(() => (picked.value === undefined ? (chosen.value?.node ?? null) : picked.value));
