// The policy's answer: the "Action" region, the mark, and the alternatives.

import { batch } from "@preact/signals-core";
import { describeAction } from "../policy/describe";
import type { Action, Choice, Decision } from "../policy/types";
import { askPruner } from "../pruner/client";
import { proposed } from "../real/state";
import { chosen, hovered, selected } from "../state";
import { byId, element } from "../ui/dom";
import { percent } from "../ui/text";

export function clearDecision(): void {
  chosen.value = proposed.value = null;
  const hint = "A model reads this screen and your task, and marks what it would touch.";
  fill("whole", element("p", "empty", hint));
  byId("alternatives", HTMLElement).hidden = true;
}

/** The reply as far as it is written. */
export function showDraft(text: string): void {
  fill("draft", element("pre", "reply draft", text));
}

export async function showDecision({ reply, action, label, choices }: Decision): Promise<void> {
  const node = await nodeOf(action);
  const rows = await Promise.all(choices.map(async (choice) => drawChoice(choice, await nodeOf(choice.action))));

  fill("whole", element("p", "headline", ...describeAction(action, label)), element("pre", "reply", reply));
  byId("choices", HTMLElement).replaceChildren(...rows);
  byId("alternatives", HTMLElement).hidden = rows.length === 0;
  batch(() => {
    chosen.value = action.element ? { box: action.element, node } : null;
    selected.value = node;
  });
}

function fill(state: "draft" | "whole", ...parts: HTMLElement[]): void {
  const region = byId("decision", HTMLElement);
  // A screen reader would otherwise start the reply again at every token.
  region.ariaBusy = String(state === "draft");
  region.replaceChildren(...parts);
}

async function nodeOf({ element: box }: Action): Promise<number | null> {
  return box ? askPruner((api) => api.nodeAt(box)) : null;
}

function drawChoice({ call, action, label, probability }: Choice, node: number | null): HTMLElement {
  const parts = [...describeAction(action, label), " ", element("span", "probability", percent(probability))];
  const choice = element(node === null ? "div" : "button", "choice", ...parts);
  choice.title = call;
  choice.style.setProperty("--share", percent(probability));
  if (node !== null) {
    choice.addEventListener("pointerenter", () => (hovered.value = node));
    choice.addEventListener("pointerleave", () => (hovered.value = null));
    choice.addEventListener("click", () => (selected.value = node));
  }
  return element("li", "", choice);
}
