// The model in use, which both views share, and its names.

import { computed, signal } from "@preact/signals-core";
import type { Model } from "./types";

export const model = signal<Model>(null);
export const isPretrained = computed(() => model.value?.kind === "pretrained");

export const modelName = computed(() => {
  const now = model.value;
  if (now?.kind !== "pretrained") return now?.name ?? "nano";
  return now.adapter ? `${now.base.name} with ${now.adapter.name}` : now.base.name;
});

/** When the trained weights in use were written. A browser tells only the last part of a path, which runs share. */
export const savedAt = computed(() => (model.value?.kind === "pretrained" ? model.value.adapter : model.value)?.saved);

/** Whatever was trained, without the training: `nano`, or such as `SmolVLM-256M`. */
export const baseName = computed(() => (model.value?.kind === "pretrained" ? model.value.base.name : "nano"));

/** For a saved episode, which puts `+` between its players. */
export const playerName = computed(() => (isPretrained.value ? modelName.value.replaceAll("+", " ") : "nano"));
