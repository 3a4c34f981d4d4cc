// The policy panel: the task, the back end, and how the run is going.

import { effect } from "@preact/signals-core";
import { askModel } from "../models/choice";
import { isPretrained, model } from "../models/state";
import { describePlacement, describeStage, describeStep } from "../policy/describe";
import type { Stage } from "../policy/host";
import { place, runOn, type Preference, type Step } from "../policy/runner";
import { askPruner, pruned } from "../pruner/client";
import { cue } from "../real/state";
import { nextTurn, propose } from "../real/steps";
import { isDeciding, options, picture, report, source, suggestedTask, typedTask } from "../state";
import { byId } from "../ui/dom";
import { showNotices, type Notice } from "../ui/notice";
import { showProgress } from "../ui/progress";
import { messageOf, sentence } from "../ui/text";
import { clearDecision, showDecision, showDraft } from "./decision";

export function mountPolicy(): void {
  const task = byId("task", HTMLInputElement);
  const backend = byId("backend", HTMLSelectElement);
  const button = byId("run", HTMLButtonElement);
  let running: AbortController | undefined;
  let hasRun = false;

  // Not `disabled`, which would take the keyboard's focus away from the button.
  const setRunning = (next: AbortController | undefined) => {
    running = next;
    isDeciding.value = next !== undefined;
    button.ariaDisabled = String(next !== undefined);
  };

  async function run(text: string): Promise<void> {
    const mine = new AbortController();
    hasRun = true;
    setRunning(mine);
    notify();
    try {
      const step = await decide(text, mine.signal);
      if (mine === running) showStep(step);
    } catch (error) {
      if (mine !== running) return;
      clearDecision();
      showStatus("");
      notify({ kind: "error", text: messageOf(error) });
    } finally {
      if (mine === running) setRunning(undefined);
    }
  }

  function cancel(status: string): void {
    running?.abort();
    setRunning(undefined);
    clearDecision();
    showStatus(status);
  }

  async function announce(): Promise<void> {
    const asked = (runOn.value = backend.value as Preference);
    const text = await place(asked).then(
      (placement) => `Will run on ${describePlacement(placement)}.`,
      messageOf,
    );
    if (asked === runOn.value && !hasRun) showStatus(text);
  }

  const readTask = () => (typedTask.value = task.value.trim());
  task.addEventListener("input", readTask);
  byId("ask", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    if (!running) void run(readTask() || suggestedTask.value);
  });
  byId("policy-cancel", HTMLElement).addEventListener("click", () => {
    cancel("Cancelled.");
    button.focus();
  });
  backend.addEventListener("change", () => {
    cancel("");
    notify();
    hasRun = false;
    void announce();
  });
  cue.subscribe((now) => {
    if (!now) return;
    cancel("");
    if (now.task) void run(now.task);
  });
  void announce();
  effect(() => {
    task.placeholder = suggestedTask.value || "What should it do?";
  });
  // An answer holds only for the screen that it was given, and the model that gave it.
  for (const input of [source, picture, model]) {
    input.subscribe(() => {
      // `nano` is simply asked again, but a pretrained model would first spend a minute on the old screen.
      if (running && input !== model && isPretrained.value) cancel("Cancelled, since the screen has changed.");
      else if (!running && (hasRun || model.value)) showStatus("");
      clearDecision();
      notify();
    });
  }
}

async function decide(task: string, signal: AbortSignal): Promise<Step> {
  clearDecision();
  if (!task) throw new Error("Type a task first, such as “open the Wi-Fi settings”.");
  await pruned();
  if (!report.value) throw new Error("The policy needs a dump that can be read. Paste one, or pick a sample.");

  const [dump, shown] = [source.value, picture.value];
  const size = options.value.screen || undefined;
  const turn = nextTurn(task);
  const xml = await askPruner((api) => api.xml());
  const question = { dump: xml, screenshot: shown?.file, task, size, context: turn?.context };
  const step = await askModel(question, runOn.value, { signal, onStage: showStage });
  if (dump !== source.value || shown !== picture.value) return decide(task, signal);
  await showDecision(step.decision);
  if (turn) await propose(turn, step.decision, signal);
  return step;
}

function showStage(now: Stage): void {
  showProgress("policy", describeStage(now));
  if (now.stage === "writing") showDraft(now.text);
}

function showStep(step: Step): void {
  const { failure } = step.placement;
  const fallback = failure ? [`WebGPU could not be used, so wasm SIMD took over. ${failure}`] : [];
  const warnings = [...fallback, ...(step.decision.warnings ?? []).map(sentence)];
  showStatus(describeStep(step));
  notify(...warnings.map((text): Notice => ({ kind: "warning", text })));
}

function showStatus(text: string): void {
  showProgress("policy", { text });
}

function notify(...notices: Notice[]): void {
  showNotices(byId("policy-notices", HTMLElement), notices);
}
