// The opening episode: `nano` plays the phone's first task by itself, until the user does anything.

import { computed, signal } from "@preact/signals-core";
import { changing } from "../models/choice";
import { model } from "../models/state";
import { byId } from "../ui/dom";
import { until } from "../waiting";
import { start } from "./episodes";
import { choosePolicy, handOver, pause, running } from "./player";
import { length, live } from "./state";
import type { Setup } from "./types";

const isOpening = signal(false);
/** Whether the opening is still loading the phone or the model. */
export const isOpeningLoading = computed(() => isOpening.value && length.value === 0);
/** Whether it waits for a click instead, since the user wants to save data or to see less motion. */
export const awaitsClick = signal(false);

/** Starts `first`, which the shipped `nano` must solve, and lets it play. */
export async function playOpening(first: Setup): Promise<void> {
  // Whoever has brought a model knows what the phone is for.
  if (model.value || changing.value) return start(first);
  awaitsClick.value = prefersToWait();
  if (awaitsClick.value) return start(first);

  isOpening.value = true;
  const watching = new AbortController();
  watchUser(watching.signal);
  // The model comes second, so that it does not hold up the phone on a slow line.
  await start(first);
  if (isOpening.peek() && live.value) {
    choosePolicy("model");
    handOver(Infinity);
    await until(() => !running.value);
  }
  watching.abort();
  isOpening.value = false;
}

function prefersToWait(): boolean {
  const { connection } = navigator as { connection?: { saveData?: boolean } };
  return connection?.saveData === true || matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** The event goes on to its target. A download goes on too, since the user's next press may need the model. */
function watchUser(signal: AbortSignal): void {
  const stop = (event: Event) => {
    if (!isOpening.value || !interrupts(event)) return;
    isOpening.value = false;
    pause();
  };
  for (const type of ["pointerdown", "click", "keydown", "input", "paste", "drop", "popstate"]) {
    addEventListener(type, stop, { capture: true, signal });
  }
}

function interrupts(event: Event): boolean {
  // A finger may only be scrolling to the phone. If it taps, a click follows.
  if (event instanceof PointerEvent && event.type === "pointerdown" && event.pointerType === "touch") return false;
  // A second click on the link to this view leads to the same address again.
  if (event.type === "popstate") return location.hash !== byId("phone-link", HTMLAnchorElement).hash;
  const isPress = event instanceof KeyboardEvent ? ["Enter", " "].includes(event.key) : event instanceof MouseEvent;
  const presses = (id: string) => isPress && event.target instanceof Element && event.target.closest(`#${id}`) !== null;
  // Pause would have turned into Run by the time of its click. The link gets the second half of a double click.
  return !(presses("play") && running.value) && !presses("phone-link");
}
