// Everything that the phone's panels share.

import { computed, signal } from "@preact/signals-core";
import type { Box } from "../pruner/types";
import type { Status } from "../ui/progress";
import type { App, Episode, Move, Origin, OwnApp, Setup } from "./types";

/** All that it takes to play an episode again. */
export interface Recording {
  setup: Origin;
  steps: Move[];
  fileName: string;
}

export type Policy = "expert" | "model" | "random";

export const builtInApps = signal<App[]>([]);
export const ownApps = signal<OwnApp[]>([]);
/** How the bundle's download is going, until there is an episode. */
export const loading = signal<Status>({ text: "" });
/** Whether the phone waits for its font for Chinese. */
export const awaitsFont = signal(false);
/** How many changes of the phone, or of files, are under way. */
export const pending = signal(0);
/** Why the last of them failed. */
export const failure = signal<string | null>(null);

/** The episode on the phone, and what it was started with. */
export const live = signal<Episode | null>(null);
export const setup = signal<Origin | null>(null);
/** What the task panel holds, if that has not been started yet. */
export const unstarted = signal<Setup | null>(null);
/** What was asked for and is not on the phone: it is still loading, or it could not be started. */
export const asked = signal<Setup | null>(null);
/** Earlier episodes with unsaved steps of the user's, oldest first. */
export const setAside = signal<Recording[]>([]);
/** An opened file. The phone's episode waits behind it. */
export const replay = signal<{ name: string; episode: Episode } | null>(null);

export const policy = signal<Policy>("expert");
/** What the policy would do on the newest screen. It is on show before it is done, so the user may overrule it. */
export const proposal = signal<Move | null>(null);
/** A pretrained model's reply to the newest screen, as far as it is written. */
export const draft = signal<string | null>(null);
/** How many of the changes under way may move the focus, which typing does not. */
export const moving = signal(0);

/** The earlier step that the user looks at; null for the newest screen. */
export const lookingAt = signal<number | null>(null);
/** What the keyboard would touch, or the pruned line under the pointer stands for. */
export const aim = signal<{ box: Box; element: number | null } | null>(null);

export const episode = computed(() => replay.value?.episode ?? live.value);
export const length = computed(() => episode.value?.steps.length ?? 0);
/** An index into the episode's screens. */
export const position = computed(() => Math.min(lookingAt.value ?? Infinity, length.value));
export const screen = computed(() => episode.value?.screens[position.value] ?? null);
/** What was done on that screen, or is about to be. */
export const move = computed(() => episode.value?.steps[position.value] ?? (replay.value ? null : proposal.value));

/** Whether the phone takes more steps. */
export const playable = computed(() => !replay.value && live.value?.over === false);
/** Whether the screen on show is the one that a touch would land on. */
export const touchable = computed(() => playable.value && position.value === length.value);

export function isSame(one: Setup, other: Setup | null): boolean {
  return one.task === other?.task && one.seed === other.seed && one.language === other.language;
}

export function lookAt(index: number): void {
  lookingAt.value = index < length.value ? Math.max(0, index) : null;
}
