// The "XML dump" box.

import { effect } from "@preact/signals-core";
import { editDump, openedSample, replaceDump } from "../input";
import { readText } from "../read-text";
import { source, type Source } from "../state";
import { byId } from "../ui/dom";
import { bytes } from "../ui/text";

/** A text box lays out all of its text at once, which takes seconds for megabytes. Longer dumps are held outside it. */
const longestEditable = 300_000;

export function mountEditor(): void {
  const box = byId("dump", HTMLTextAreaElement);
  // The user may have been quicker than the script.
  if (box.value !== "") replaceDump(box.value);
  const invitation = box.placeholder;
  effect(() => show(box, source.value, invitation));
  listen(box);
}

function show(box: HTMLTextAreaElement, dump: Source, invitation: string): void {
  const size = typeof dump === "string" ? dump.length : dump.size;
  const held = size > longestEditable;
  box.classList.toggle("holding", held);
  box.placeholder = held
    ? `A dump of ${bytes(size)} is open. It is too long to edit here: paste or type to replace it.`
    : invitation;

  const text = held || typeof dump !== "string" ? "" : dump;
  if (box.value !== text) {
    box.value = text;
    box.scrollTop = 0;
  }
  if (held || typeof dump === "string") return;
  readText(dump).then(
    (decoded) => {
      if (source.peek() === dump) box.value = decoded;
    },
    // Pruning fails for the same cause, and reports it.
    () => undefined,
  );
}

function listen(box: HTMLTextAreaElement): void {
  let replacing = false;
  const commit = () => (replacing ? replaceDump(box.value) : editDump(box.value));
  const selectAllFor = (text: string) => {
    // Nobody means to paste one dump into the middle of another.
    if (text.includes("<hierarchy") || (openedSample.value && text.length > 1 && text.includes("<"))) box.select();
  };

  box.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    selectAllFor(text);
    if (text.length <= longestEditable) return;
    event.preventDefault();
    replaceDump(text);
  });
  box.addEventListener("beforeinput", (event) => {
    // A phone's keyboard pastes by typing.
    const typed = event.inputType === "insertText" ? (event.data ?? "") : "";
    selectAllFor(typed);
    replacing = box.selectionEnd - box.selectionStart === box.value.length;
    if (typed.length > longestEditable) {
      event.preventDefault();
      replaceDump(typed);
    } else if (typed.includes("\n")) {
      // Chromium would lay out the box again after each typed line.
      event.preventDefault();
      box.setRangeText(typed, box.selectionStart, box.selectionEnd, "end");
      commit();
    }
  });
  box.addEventListener("input", (event) => {
    // An event that is no `InputEvent` comes from a script that has set the whole value.
    replacing ||= !(event instanceof InputEvent);
    commit();
  });
}
