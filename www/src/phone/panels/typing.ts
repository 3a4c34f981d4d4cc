// Typing shows on the phone key by key, yet is one step. A text box stands in for the phone's focused field.

import { computed, effect } from "@preact/signals-core";
import { view } from "../../state";
import { byId, isTextField } from "../../ui/dom";
import { live, moving, pending, touchable } from "../state";
import { edit } from "../user";

const field = computed(() => live.value?.field ?? null);
/** A tap that is still on its way may be about to focus a field, whose text is not known yet. */
const isMoving = computed(() => moving.value > 0);

export function mountTyping(): void {
  const handset = byId("handset", HTMLElement);
  const box = byId("typed", HTMLTextAreaElement);
  /** What the phone has been told that the box holds. */
  let told = "";
  const fill = (text: string) => {
    if (box.value !== text) box.value = text;
    told = box.value;
  };

  // The key goes on to the box, which knows about editing, pasting and input methods.
  document.addEventListener("keydown", (event) => {
    if (view.value !== "phone" || !touchable.value || !isForPhone(event, handset)) return;
    if (field.value === null && !isMoving.value && event.target !== handset) return;
    box.focus({ preventScroll: true });
    box.setSelectionRange(box.value.length, box.value.length);
  });
  box.addEventListener("input", () => {
    const [before, now] = [Array.from(told), Array.from(box.value)];
    const differs = before.findIndex((letter, at) => letter !== now[at]);
    const kept = differs < 0 ? before.length : differs;
    told = box.value;
    edit(before.length - kept, now.slice(kept).join(""));
  });
  document.addEventListener("keydown", (event) => {
    if (document.activeElement !== box || event.isComposing) return;
    // The box may not have the field's text yet.
    if (event.key === "Backspace" && box.value === "") edit(1, "");
    if (event.target !== box || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    handset.focus({ preventScroll: true });
  });

  effect(() => {
    if (isMoving.value) fill("");
  });
  effect(() => {
    if (pending.value === 0 && !isMoving.value) fill(field.value ?? "");
    box.placeholder = field.value === null ? "Tap a field, then type" : "Type into the field";
  });
}

/** Whether a key writes, and means nothing to the control that has the focus. */
function isForPhone({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent, handset: HTMLElement): boolean {
  const isShortcut = (ctrlKey || metaKey) && !altKey;
  if (target === handset && isShortcut) return key === "v" || key === "a";
  if (isShortcut || isTextField(target) || !(target instanceof Element) || target.closest("select, dialog")) return false;
  return key === " " ? target === handset : key.length === 1 || ["Backspace", "Dead", "Process"].includes(key);
}
