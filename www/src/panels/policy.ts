// The policy panel: the task, the back end, and how the run is going.

import { effect } from "@preact/signals-core";
import { checkpoint, checkpointToRun } from "../policy/checkpoint";
import { describePlacement, describeStage } from "../policy/describe";
import { place, Runner, type Preference, type Step } from "../policy/runner";
import { askPruner, pruned } from "../pruner/client";
import { options, picture, report, source, suggestedTask } from "../state";
import { byId } from "../ui/dom";
import { showNotices, type Notice } from "../ui/notice";
import { showProgress } from "../ui/progress";
import { messageOf } from "../ui/text";
import { clearDecision, showDecision } from "./decision";

export function mountPolicy(): void {
  const task = byId("task", HTMLInputElement);
  const backend = byId("backend", HTMLSelectElement);
  const button = byId("run", HTMLButtonElement);
  const newRunner = () => new Runner(backend.value as Preference, (stage) => showProgress("policy", describeStage(stage)));
  let runner = newRunner();
  let running: Runner | undefined;
  let hasRun = false;

  // Not `disabled`, which would take the keyboard's focus away from the button.
  const setRunning = (next: Runner | undefined) => {
    running = next;
    button.ariaDisabled = String(next !== undefined);
  };

  async function run(): Promise<void> {
    const mine = runner;
    hasRun = true;
    setRunning(mine);
    notify(null);
    try {
      const step = await decide(mine, task.value.trim() || suggestedTask.value);
      if (mine === runner) showStep(step);
    } catch (error) {
      if (mine !== runner) return;
      showStatus("");
      notify({ kind: "error", text: messageOf(error) });
    } finally {
      if (mine === running) setRunning(undefined);
    }
  }

  async function announce(): Promise<void> {
    const mine = runner;
    const text = await place(backend.value as Preference).then(
      (placement) => `Will run on ${describePlacement(placement)}. The model loads at the first run.`,
      messageOf,
    );
    if (mine === runner && !hasRun) showStatus(text);
  }

  byId("ask", HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    if (!running) void run();
  });
  backend.addEventListener("change", () => {
    runner.stop();
    runner = newRunner();
    setRunning(undefined);
    clearDecision();
    notify(null);
    hasRun = false;
    void announce();
  });
  void announce();
  effect(() => {
    task.placeholder = suggestedTask.value || "What should it do?";
  });
  // An answer holds only for the screen that it was given, and the model that gave it.
  for (const input of [source, picture, checkpoint]) {
    input.subscribe(() => {
      if (hasRun && !running) showStatus("");
      clearDecision();
      notify(null);
    });
  }
}

async function decide(runner: Runner, task: string): Promise<Step> {
  clearDecision();
  if (!task) throw new Error("Type a task first, such as “open the Wi-Fi settings”.");
  await pruned();
  if (!report.value) throw new Error("The policy needs a dump that can be read. Paste one, or pick a sample.");

  const [dump, shown, model] = [source.value, picture.value, checkpointToRun()];
  showStatus("Loading the model…", null);
  const size = options.value.screen || undefined;
  const question = { dump: await askPruner((api) => api.xml()), screenshot: shown?.file, task, size };
  const step = await runner.act(question, model);
  if (dump !== source.value || shown !== picture.value || model !== checkpoint.value) return decide(runner, task);
  await showDecision(step.decision);
  return step;
}

function showStep({ milliseconds, placement }: Step): void {
  const { failure } = placement;
  showStatus(`Ran on ${describePlacement(placement)} in ${Math.round(milliseconds)} ms.`);
  if (failure) notify({ kind: "warning", text: `WebGPU could not be used, so wasm SIMD took over. ${failure}` });
}

function showStatus(text: string, share?: number | null): void {
  showProgress("policy", { text, share });
}

function notify(notice: Notice | null): void {
  showNotices(byId("policy-notices", HTMLElement), notice ? [notice] : []);
}
