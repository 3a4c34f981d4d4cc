// The strip under the screen: the phone on USB, and the user's say over each step.

import { effect } from "@preact/signals-core";
import { describeAction, markUnsure } from "../policy/describe";
import { capture, connect, disconnect, endTask } from "../real/link";
import { caution, failure, isTaskEdited, pending, phone, shownCapture, task, work } from "../real/state";
import { confirm, reachesThePhone, whyUndone } from "../real/steps";
import { isDeciding } from "../state";
import { byId, element } from "../ui/dom";
import { showNotices } from "../ui/notice";
import { showProgress } from "../ui/progress";
import { counted, sentence } from "../ui/text";

const button = (id: string) => byId(id, HTMLButtonElement);

/** A double click or a held key is one press. Its rest would hit the next step, or the button that takes this place. */
function onPress(id: string, act: () => unknown): void {
  button(id).addEventListener("keydown", (event) => {
    if (event.repeat && event.key !== "Tab") event.preventDefault();
  });
  button(id).addEventListener("click", (event) => {
    if (event.detail <= 1) act();
  });
}

export function mountRealPhone(): void {
  onPress("usb-connect", connect);
  onPress("usb-capture", capture);
  onPress("usb-disconnect", disconnect);
  onPress("usb-confirm", confirm);
  onPress("usb-end", () => endTask("You ended the task."));

  effect(drawControls);
  effect(() => showProgress("usb", work.value ? { text: work.value.text, share: null } : { text: describeRest() }));
  effect(drawNotices);
  effect(drawSteps);
  // Typing switches the phone's keyboard, and must restore it.
  addEventListener("beforeunload", (event) => {
    if (work.value?.kind === "acting") event.preventDefault();
  });
}

function drawControls(): void {
  const [strip, focused] = [byId("usb", HTMLElement), document.activeElement];
  const [connected, now, proposal] = [phone.value, work.value, pending.value];
  const name = byId("usb-name", HTMLElement);
  name.textContent = name.title = connected?.connection.name ?? "No phone";
  button("usb-connect").hidden = connected !== null;
  button("usb-capture").hidden = connected === null;
  button("usb-disconnect").hidden = connected === null && now === null;
  byId("usb-decide", HTMLElement).hidden = task.value?.ending !== null;
  byId("usb-step", HTMLElement).replaceChildren(...(proposal ? describeAction(proposal.action, proposal.decision.label) : []));
  button("usb-confirm").textContent = !proposal || reachesThePhone(proposal.action) ? "Do it on the phone" : "Go on";

  // Not `disabled`, which would take the keyboard's focus away between two steps.
  button("usb-connect").ariaDisabled = button("usb-capture").ariaDisabled = String(now !== null);
  button("usb-disconnect").ariaDisabled = String(now?.kind === "acting");
  button("usb-confirm").ariaDisabled = String(now !== null || proposal === null);
  if (strip.contains(focused) && focused?.closest("[hidden]")) button(connected ? "usb-capture" : "usb-connect").focus();
}

function describeRest(): string {
  if (!phone.value) return "";
  if (!shownCapture.value) return "Press Capture to see the phone's screen as it is now.";
  if (!task.value) return "Run the policy. Each step waits for your yes.";
  if (task.value.ending) return task.value.ending;
  if (isTaskEdited.value) return "The task has changed. Press Run policy to begin the new one.";
  const taken = task.value.steps.length;
  if (pending.value) return `Step ${taken + 1} waits for your yes.`;
  return `${counted(taken, "step")} so far.${isDeciding.value ? "" : " Press Run policy for the next."}`;
}

function drawNotices(): void {
  const question = pending.value?.decision.question;
  const last = task.value?.steps.at(-1)?.decision.no_effect;
  const warnings = [
    caution.value,
    last ? `The last step did nothing. ${sentence(last)}` : null,
    ...(shownCapture.value?.warnings ?? []).map(sentence),
    question ? `The model wants your consent: ${question}` : null,
    pending.value?.action.name === "Take Over" ? "The model hands the phone to you. Go on once you are done, or end the task." : null,
  ];
  showNotices(byId("usb-notices", HTMLElement), [
    { kind: "error", text: failure.value },
    ...warnings.map((text) => ({ kind: "warning" as const, text })),
  ]);
}

/** Both lists number a step by its place in the task. */
function drawSteps(): void {
  const [done, undone]: [HTMLElement[], HTMLElement[]] = [[], []];
  for (const [index, { decision }] of (task.value?.steps ?? []).entries()) {
    const why = whyUndone(decision);
    const words = describeAction({ ...decision.action, cause: undefined }, decision.label);
    const row = Object.assign(element("li", "", ...words, ...markUnsure(decision)), { value: index + 1 });
    if (why) row.append(element("p", "dim", sentence(why)));
    (why ? undone : done).push(row);
  }
  for (const [id, rows] of Object.entries({ taken: done, undone })) {
    byId(`${id}-steps`, HTMLElement).replaceChildren(...rows);
    byId(id, HTMLElement).hidden = rows.length === 0;
  }
}
