// The policy panel: who plays, and run, pause and step.

import { effect } from "@preact/signals-core";
import { byId } from "../../ui/dom";
import { icon } from "../../ui/icons";
import { showNotices } from "../../ui/notice";
import { showProgress } from "../../ui/progress";
import { checkpoint } from "../../policy/checkpoint";
import { start } from "../episodes";
import { canPlay, choosePolicy, handOver, pause, policyFailure, policyStatus, running } from "../player";
import { live, policy, unstarted, type Policy } from "../state";

const about: Record<Policy, string> = {
  expert: "A script that knows the task's goal.",
  nano: "The model, trained by MobileRL's three stages. It sees only the screen, the task and its own actions.",
  random: "Any action on any control: the floor that a policy has to beat.",
};
const noTemplate = "The expert needs a template. Choose another policy, or play it yourself.";

export function mountPlayer(): void {
  const list = byId("player", HTMLSelectElement);
  const play = byId("play", HTMLButtonElement);
  const step = byId("step", HTMLButtonElement);

  list.addEventListener("change", () => choosePolicy(list.value as Policy));
  play.addEventListener("click", () => (running.value ? pause() : void playFor(Infinity)));
  step.addEventListener("click", () => {
    if (running.value) pause();
    void playFor(1);
  });

  // Whoever loads a checkpoint wants to see it play.
  checkpoint.subscribe((own) => {
    if (own || policy.peek() === "nano") choosePolicy("nano");
  });

  effect(() => play.replaceChildren(...(running.value ? [icon("pause"), "Pause"] : [icon("play"), "Run"])));
  effect(() => {
    // Not `disabled`, which would take the keyboard's focus away from the button.
    play.ariaDisabled = step.ariaDisabled = String(!canPlay.value && !unstarted.value);
  });
  effect(() => {
    list.value = policy.value;
    byId("player-about", HTMLElement).textContent = about[policy.value];
  });
  effect(() => showProgress("player", policyStatus.value));
  effect(() =>
    showNotices(byId("player-notices", HTMLElement), [
      { kind: "error", text: policyFailure.value },
      { kind: "warning", text: policy.value === "expert" && live.value?.template === null ? noTemplate : null },
    ]),
  );
}

/** The policy plays the task that is on show, so one that was typed but not started is started first. */
async function playFor(steps: number): Promise<void> {
  if (unstarted.value) await start(unstarted.value);
  if (!unstarted.value) handOver(steps);
}
