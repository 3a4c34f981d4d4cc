// The policy panel: the task, the back end, and how the run is going.

import { effect } from "@preact/signals-core";
import { ask, cancel, hasAnswered, outcome, stage, startAsking } from "../asking";
import { keyed } from "../keyed";
import { model } from "../models/state";
import { describePlacement, describeStage, describeStep } from "../policy/describe";
import { place, runOn, type Preference } from "../policy/runner";
import { isDeciding, suggestedTask, typedTask } from "../state";
import { byId } from "../ui/dom";
import { showNotices, type Notice } from "../ui/notice";
import { showProgress, type Status } from "../ui/progress";
import { messageOf, sentence } from "../ui/text";
import { mountDecision } from "./decision";

/** Where a first run would take place. */
const forecast = keyed(() => [runOn.value], "");

export function mountPolicy(): void {
  const task = byId("task", HTMLInputElement);
  const backend = byId("backend", HTMLSelectElement);
  const button = byId("run", HTMLButtonElement);

  const readTask = () => (typedTask.value = task.value.trim());
  const readBackend = () => (runOn.value = backend.value as Preference);
  readTask();
  readBackend();
  task.addEventListener("input", readTask);
  backend.addEventListener("change", readBackend);
  byId("ask", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    readTask();
    ask();
  });
  byId("policy-cancel", HTMLElement).addEventListener("click", () => {
    cancel("Cancelled.");
    button.focus();
  });

  startAsking();
  mountDecision();
  runOn.subscribe((preference) => void announce(preference));
  effect(() => {
    task.placeholder = suggestedTask.value || "What should it do?";
    // Not `disabled`, which would take the keyboard's focus away from the button.
    button.ariaDisabled = String(isDeciding.value);
  });
  effect(() => showProgress("policy", status()));
  effect(() => showNotices(byId("policy-notices", HTMLElement), notices()));
}

async function announce(preference: Preference): Promise<void> {
  const text = await place(preference).then((placement) => `Will run on ${describePlacement(placement)}.`, messageOf);
  if (preference === runOn.value) forecast.value = text;
}

function status(): Status {
  if (stage.value) return describeStage(stage.value);
  const ended = outcome.value;
  if (!ended) return { text: hasAnswered.value || isDeciding.value || model.value ? "" : forecast.value };
  if ("step" in ended) return { text: describeStep(ended.step) };
  return { text: "cancelled" in ended ? ended.cancelled : "" };
}

function notices(): Notice[] {
  const ended = outcome.value;
  if (!ended || "cancelled" in ended) return [];
  if ("error" in ended) return [{ kind: "error", text: ended.error }];
  const { placement, decision } = ended.step;
  const fallback = placement.failure ? [`WebGPU could not be used, so wasm SIMD took over. ${placement.failure}`] : [];
  return [...fallback, ...(decision.warnings ?? []).map(sentence)].map((text) => ({ kind: "warning", text }));
}
