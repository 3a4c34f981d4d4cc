// Everything that the panels share. A node is named by its index in `report.nodes`.

import { computed, signal } from "@preact/signals-core";
import type { Box, Options, Report, Size } from "./pruner/types";

/** A dump as it was given. A file stays unread, so that a large one is decoded or refused in the pruner's worker. */
export type Source = string | Blob;

export interface Picture extends Size {
  name: string;
  file: Blob;
}

/** Which half of the page is on show. */
export const view = signal<"inspector" | "phone">("inspector");

/** What is being inspected. */
export const source = signal<Source>("");
/** Counts the dumps that replaced the last one, unlike edits of it. */
export const dumpsOpened = signal(0);
export const picture = signal<Picture | null>(null);
export const options = signal<Options>({ format: "paper", remainNodes: false, noBounds: false, screen: "" });
/** What the "Task" field holds. */
export const typedTask = signal("");
/** Whether the policy is being asked. */
export const isDeciding = signal(false);
/** The task that the open sample proposes. */
export const suggestedTask = signal("");

/** The pruner's latest answer: a report, or why there is none. Both are null for an empty input. */
export const report = signal<Report | null>(null);
export const refusal = signal<string | null>(null);
/** Whether the refusal is about the size that the user typed, and not about the dump. */
export const sizeIsRefused = computed(() => refusal.value?.startsWith("The Size field") ?? false);
/** What the pruner is doing while its answer is out of date. */
export const activity = signal<string | null>(null);

/** The marks that all views show. */
export const hovered = signal<number | null>(null);
export const selected = signal<number | null>(null);
export const matches = signal<ReadonlySet<number>>(new Set());
/** Where the policy would touch, and the node that is there. */
export const chosen = signal<{ box: Box; node: number | null } | null>(null);
