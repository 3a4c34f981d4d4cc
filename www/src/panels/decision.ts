// The policy's answer: the "Action" region and the alternatives.

import { batch, effect } from "@preact/signals-core";
import { draft, hasAnswered } from "../asking";
import { baseName, isPretrained } from "../models/state";
import { describeAction, describeDoubt } from "../policy/describe";
import type { Choice, Decision } from "../policy/types";
import { alternative, answer, chosen, hovered, picked, report, type Answer } from "../state";
import { byId, element } from "../ui/dom";
import { percent } from "../ui/text";
import { describeCover } from "./cover";

export function mountDecision(): void {
  const region = byId("decision", HTMLElement);
  effect(() => {
    // A screen reader would otherwise start the reply again at every token.
    region.ariaBusy = String(draft.value !== null);
    region.replaceChildren(...drawAction());
  });
  effect(() => {
    const shown = answer.value;
    const rows = shown?.decision.choices.filter(isWorthListing).map((choice) => drawChoice(shown, choice)) ?? [];
    byId("choices", HTMLElement).replaceChildren(...rows.map(({ row }) => row));
    byId("alternatives", HTMLElement).hidden = rows.length === 0;
    // Rows are not drawn again when one is picked, since it would lose the keyboard's focus.
    return effect(() => {
      for (const { mark } of rows) mark(alternative.value);
    });
  });
}

const isWorthListing = ({ probability }: Choice) => percent(probability) !== percent(0);

function drawAction(): HTMLElement[] {
  if (draft.value !== null) return [element("pre", "reply draft", draft.value)];
  if (!answer.value || !chosen.value) {
    const hint = hasAnswered.value
      ? "The last answer was for another screen, task or model. Run the policy again."
      : "A model reads this screen and your task, and marks what it would touch.";
    return [element("p", "empty", hint)];
  }
  const { action, label, node } = chosen.value;
  const notes = [
    alternative.value && "You picked this in place of the model's first choice.",
    action.point && `The touch lands at pixel ${action.point.join(", ")}.`,
    describeCover(report.value, node),
  ].filter(Boolean);
  return [
    element("p", "headline", ...describeAction(action, label)),
    ...(alternative.value ? [] : cautionsOf(answer.value.decision)).map((text) => element("p", "caution", text)),
    ...(notes.length > 0 ? [element("p", "status", notes.join(" "))] : []),
    element("pre", "reply", alternative.value?.call ?? answer.value.decision.reply),
  ];
}

function cautionsOf({ action, unsure }: Decision): string[] {
  const who = baseName.value;
  // A pretrained model also takes this action for a part of the task, such as logging in.
  const takeOver = isPretrained.value ? "hands the phone to you." : "gives up on this task.";
  return [...(action.name === "Take Over" ? [`${who} ${takeOver}`] : []), ...(unsure ? [describeDoubt(who)] : [])];
}

function drawChoice({ decision, nodes }: Answer, choice: Choice) {
  const { call, action, label, probability } = choice;
  const share = element("span", "probability", percent(probability));
  const button = element("button", "choice", ...describeAction(action, label), " ", share);
  button.title = call;
  button.style.setProperty("--share", percent(probability));

  // The model's own choice is no alternative: its row leads back to the whole reply.
  const itself = JSON.stringify(action) === JSON.stringify(decision.action) ? null : choice;
  button.addEventListener("pointerenter", () => (hovered.value = nodes.get(choice) ?? null));
  button.addEventListener("pointerleave", () => (hovered.value = null));
  button.addEventListener("click", () => {
    batch(() => {
      alternative.value = itself;
      picked.value = undefined;
    });
  });
  const mark = (standing: Choice | null) => (button.ariaPressed = String(standing === itself));
  return { row: element("li", "", button), mark };
}
