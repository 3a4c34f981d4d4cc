// Typing shows on the phone key by key, yet is one step: each key replaces the Type before it.

import { computed, effect } from "@preact/signals-core";
import { byId } from "../../ui/dom";
import { live, pending, touchable, typing } from "../state";
import { type } from "../user";

const hasField = computed(() => live.value?.screens.at(-1)?.elements.some(({ flags }) => flags.includes("focused")));

export function mountTyping(): void {
  const handset = byId("handset", HTMLElement);
  const box = byId("typed", HTMLInputElement);

  // The key goes on to the box, which knows about editing, pasting and input methods.
  handset.addEventListener("keydown", (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && event.key !== "v";
    const writes = (event.key.length === 1 && !isShortcut) || ["Backspace", "Dead", "Process"].includes(event.key);
    // A tap that is still on its way may be about to focus a field.
    if (!writes || !touchable.value || !(hasField.value || pending.value > 0)) return;
    box.focus({ preventScroll: true });
    if (event.key === "Backspace" && box.value === "") type("");
  });
  box.addEventListener("input", () => type(box.value));
  box.addEventListener("keydown", (event) => {
    if ((event.key !== "Enter" && event.key !== "Escape") || event.isComposing) return;
    event.preventDefault();
    handset.focus({ preventScroll: true });
  });

  effect(() => {
    if (!typing.value) box.value = "";
  });
  effect(() => {
    box.placeholder = hasField.value ? "Type to replace the field's text" : "Tap a field, then type";
  });
}
