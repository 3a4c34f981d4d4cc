// The "XML dump" box.

import { effect } from "@preact/signals-core";
import { editDump, replaceDump } from "../input";
import { isPiece, isPieceOf } from "../pasted";
import { readText } from "../read-text";
import { openedSample, source, type Source } from "../state";
import { byId } from "../ui/dom";
import { bytes } from "../ui/text";
import { toast } from "../ui/toast";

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
  // A dump that grows past the limit as it is edited stays in the box.
  const held = size > longestEditable && dump !== box.value;
  box.classList.toggle("holding", held);
  box.placeholder = held
    ? `A dump of ${bytes(size)} is open. It is too long to edit here: paste another, or press Clear.`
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
  let isDraggedFromBox = false;
  const isAllSelected = () => box.selectionEnd - box.selectionStart === box.value.length;
  const commit = () => (replacing ? replaceDump(box.value) : editDump(box.value));
  const isEdit = (text: string) => isPieceOf(box.value, text, box.selectionEnd > box.selectionStart);

  box.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (text === "") return;
    const isOverSample = openedSample.value !== undefined && box.selectionStart === box.selectionEnd;
    // The browser then does the replacing, and so can undo it.
    if (isOverSample || !isEdit(text)) box.select();
    if (text.length <= longestEditable) return;
    event.preventDefault();
    replaceDump(text);
  });
  box.addEventListener("dragstart", () => (isDraggedFromBox = true));
  box.addEventListener("dragend", () => (isDraggedFromBox = false));
  box.addEventListener("drop", (event) => {
    const text = event.dataTransfer?.getData("text/plain") ?? "";
    if (isDraggedFromBox || event.dataTransfer?.types.includes("Files") || isPieceOf(box.value, text, false)) return;
    event.preventDefault();
    replaceDump(text);
  });
  box.addEventListener("beforeinput", (event) => {
    // A phone's keyboard pastes by typing.
    const typed = event.inputType === "insertText" ? (event.data ?? "") : "";
    if (!isEdit(typed)) box.select();
    replacing = isAllSelected();
    if (typed.length > longestEditable) {
      event.preventDefault();
      replaceDump(typed);
    } else if (typed.includes("\n") && typed.trim() !== "") {
      // Chromium would lay out the box again after each typed line.
      event.preventDefault();
      box.setRangeText(typed, box.selectionStart, box.selectionEnd, "end");
      commit();
    }
  });
  box.addEventListener("input", (event) => {
    // An event that is no `InputEvent` comes from a script that has set the whole value.
    const isByUser = event instanceof InputEvent;
    if (isByUser && box.classList.contains("holding") && isPiece(box.value)) {
      box.value = "";
      toast("This dump is too long to edit here.");
      return;
    }
    // Undoing a replacement brings back another dump, all selected.
    replacing ||= !isByUser || (event.inputType === "historyUndo" && isAllSelected());
    commit();
  });
}
