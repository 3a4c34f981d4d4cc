// The strip under the screen: the phone on USB, and the user's say over each step.

import { effect } from "@preact/signals-core";
import { describeAction } from "../policy/describe";
import { capture, connect, disconnect, endTask } from "../real/link";
import { caution, failure, pending, phone, shownLook, task, work } from "../real/state";
import { confirm, reachesThePhone } from "../real/steps";
import { byId, element } from "../ui/dom";
import { showNotices } from "../ui/notice";
import { showProgress } from "../ui/progress";
import { counted, sentence } from "../ui/text";

const button = (id: string) => byId(id, HTMLButtonElement);

export function mountRealPhone(): void {
  button("usb-connect").addEventListener("click", () => void connect());
  button("usb-capture").addEventListener("click", () => void capture());
  button("usb-disconnect").addEventListener("click", disconnect);
  button("usb-end").addEventListener("click", () => endTask("You ended the task."));
  mountConfirmation();

  effect(drawControls);
  effect(() => showProgress("usb", work.value ? { text: work.value.text, share: null } : { text: describeRest() }));
  effect(drawNotices);
  effect(drawSteps);
  // Typing has borrowed the phone's keyboard, and must give it back.
  addEventListener("beforeunload", (event) => {
    if (work.value?.kind === "acting") event.preventDefault();
  });
}

/** One press is one step: a double click or a held key must not also confirm the step that is proposed next. */
function mountConfirmation(): void {
  button("usb-confirm").addEventListener("keydown", (event) => {
    if (event.repeat && event.key !== "Tab") event.preventDefault();
  });
  button("usb-confirm").addEventListener("click", (event) => {
    if (event.detail <= 1) void confirm();
  });
}

function drawControls(): void {
  const [strip, focused] = [byId("usb", HTMLElement), document.activeElement];
  const [connected, now, proposal] = [phone.value, work.value, pending.value];
  const name = byId("usb-name", HTMLElement);
  name.textContent = name.title = connected?.name ?? "No phone";
  button("usb-connect").hidden = connected !== null;
  button("usb-capture").hidden = connected === null;
  button("usb-disconnect").hidden = connected === null && now === null;
  byId("usb-decide", HTMLElement).hidden = task.value?.ending !== null;
  button("usb-confirm").textContent = !proposal || reachesThePhone(proposal.action) ? "Do it on the phone" : "Go on";

  // Not `disabled`, which would take the keyboard's focus away between two steps.
  button("usb-connect").ariaDisabled = button("usb-capture").ariaDisabled = String(now !== null);
  button("usb-disconnect").ariaDisabled = String(now?.kind === "acting");
  button("usb-confirm").ariaDisabled = String(now !== null || proposal === null);
  if (strip.contains(focused) && focused?.closest("[hidden]")) button(connected ? "usb-capture" : "usb-connect").focus();
}

function describeRest(): string {
  if (!phone.value) return "";
  if (!shownLook.value) return "Press Capture to see the phone's screen as it is now.";
  if (!task.value) return "Run the policy. Each step waits for your yes.";
  if (task.value.ending) return task.value.ending;
  const taken = task.value.steps.length;
  return pending.value ? `Step ${taken + 1} waits for your yes.` : `${counted(taken, "step")} so far.`;
}

function drawNotices(): void {
  const question = pending.value?.decision.question;
  const warnings = [
    caution.value,
    ...(shownLook.value?.warnings ?? []).map(sentence),
    question ? `The model wants your consent: ${question}` : null,
    pending.value?.action.name === "Take Over" ? "The model hands the phone to you. Go on once you are done." : null,
  ];
  showNotices(byId("usb-notices", HTMLElement), [
    { kind: "error", text: failure.value },
    ...warnings.map((text) => ({ kind: "warning" as const, text })),
  ]);
}

function drawSteps(): void {
  const steps = task.value?.steps ?? [];
  const rows = steps.map(({ decision }) => element("li", "", ...describeAction(decision.action, decision.label)));
  byId("taken-steps", HTMLElement).replaceChildren(...rows);
  byId("taken", HTMLElement).hidden = rows.length === 0;
}
