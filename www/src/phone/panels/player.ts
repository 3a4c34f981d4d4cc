// The policy panel: who plays, and run, pause and step.

import { effect } from "@preact/signals-core";
import { baseName, isPretrained, model } from "../../models/state";
import { byId } from "../../ui/dom";
import { icon } from "../../ui/icons";
import { showNotices, type Notice } from "../../ui/notice";
import { showProgress } from "../../ui/progress";
import { start } from "../episodes";
import {
  cancel,
  canPlay,
  choosePolicy,
  handOver,
  pause,
  policyFailure,
  policyStatus,
  policyWarnings,
  running,
} from "../player";
import { live, policy, unstarted, type Policy } from "../state";

const about: Record<Policy, string> = {
  expert: "A script that knows the task's goal.",
  model: "The model, trained by MobileRL's three stages. It sees only the screen, the task and its own actions.",
  random: "Any action on any control: the floor that a policy has to beat.",
};
const aboutPretrained = "A pretrained model. It is slow, so it looks at the screen only when you press Run or Step.";
const noTemplate = "The expert needs a template. Choose another policy, or play it yourself.";

export function mountPlayer(): void {
  const list = byId("player", HTMLSelectElement);
  const play = byId("play", HTMLButtonElement);
  const step = byId("step", HTMLButtonElement);

  list.addEventListener("change", () => choosePolicy(list.value as Policy));
  play.addEventListener("click", (event) => {
    // The second half of a double click would take the first back.
    if (event.detail > 1) return;
    if (running.value) pause();
    else void playFor(Infinity);
  });
  step.addEventListener("click", () => {
    if (running.value) pause();
    void playFor(1);
  });

  byId("player-cancel", HTMLElement).addEventListener("click", () => {
    cancel();
    play.focus();
  });

  // Whoever loads a model wants to see it play.
  model.subscribe((own) => {
    if (own || policy.peek() === "model") choosePolicy("model");
  });

  effect(() => play.replaceChildren(...(running.value ? [icon("pause"), "Pause"] : [icon("play"), "Run"])));
  effect(() => {
    // Not `disabled`, which would take the keyboard's focus away from the button.
    play.ariaDisabled = step.ariaDisabled = String(!canPlay.value && !unstarted.value);
  });
  effect(() => {
    list.value = policy.value;
    byId("model-player", HTMLOptionElement).textContent = baseName.value;
    byId("player-about", HTMLElement).textContent =
      policy.value === "model" && isPretrained.value ? aboutPretrained : about[policy.value];
  });
  effect(() => showProgress("player", policyStatus.value));
  effect(() =>
    showNotices(byId("player-notices", HTMLElement), [
      { kind: "error", text: policyFailure.value },
      { kind: "warning", text: policy.value === "expert" && live.value?.template === null ? noTemplate : null },
      ...policyWarnings.value.map((text): Notice => ({ kind: "warning", text })),
    ]),
  );
}

/** The policy plays the task that is on show, so one that was typed but not started is started first. */
async function playFor(steps: number): Promise<void> {
  if (unstarted.value) await start(unstarted.value);
  if (!unstarted.value) handOver(steps);
}
