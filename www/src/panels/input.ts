// The input panel: samples, files, dropping and pasting, and what is wrong with the input.

import { effect } from "@preact/signals-core";
import { clearInput, openedSample, openFiles, openingError, openSample, replaceDump } from "../input";
import { samples } from "../samples";
import { picture, refusal, report } from "../state";
import { byId, element, isTextField } from "../ui/dom";
import { showNotices } from "../ui/notice";
import { sentence } from "../ui/text";
import { mountEditor } from "./editor";
import { fitPicture } from "./screen-geometry";

export function mountInput(): void {
  mountEditor();
  mountSamples();
  mountPickers();
  mountDropping();
  mountPasting();
  effect(showProblems);
}

function mountSamples(): void {
  for (const sample of samples) {
    const button = element("button", "chip", sample.title);
    button.title = sample.about;
    button.addEventListener("click", () => void openSample(sample));
    effect(() => {
      button.ariaPressed = String(openedSample.value === sample);
    });
    byId("samples", HTMLElement).append(button);
  }
  if (byId("dump", HTMLTextAreaElement).value === "") void openSample(samples[0]);
}

function mountPickers(): void {
  const addPicture = byId("add-picture", HTMLButtonElement);
  const removePicture = byId("remove-picture", HTMLButtonElement);
  connectPicker(byId("open", HTMLButtonElement), byId("files", HTMLInputElement));
  connectPicker(addPicture, byId("picture-file", HTMLInputElement));

  byId("clear", HTMLButtonElement).addEventListener("click", () => {
    clearInput();
    byId("dump", HTMLTextAreaElement).focus();
  });
  removePicture.addEventListener("click", () => {
    picture.value = null;
    addPicture.focus();
  });
  effect(() => {
    const shown = picture.value;
    byId("picture-name", HTMLElement).textContent = shown ? shown.name : "No screenshot";
    addPicture.hidden = shown !== null;
    removePicture.hidden = shown === null;
  });
}

function connectPicker(button: HTMLButtonElement, picker: HTMLInputElement): void {
  button.addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    void openFiles([...(picker.files ?? [])]);
    // Otherwise the same file, saved anew, could not be picked again.
    picker.value = "";
  });
}

function mountDropping(): void {
  const hint = byId("drop-hint", HTMLElement);
  const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    hint.hidden = false;
  });
  document.addEventListener("dragleave", (event) => {
    if (event.relatedTarget === null) hint.hidden = true;
  });
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    hint.hidden = true;
    void openFiles([...(event.dataTransfer?.files ?? [])]);
  });
}

/** A file or a picture can be pasted anywhere, and a dump anywhere outside a field. */
function mountPasting(): void {
  document.addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    if (files.length > 0) {
      event.preventDefault();
      void openFiles(files);
    } else if (!isTextField(event.target)) {
      const text = event.clipboardData?.getData("text/plain");
      if (text) replaceDump(text);
    }
  });
}

function showProblems(): void {
  const screen = report.value?.screen;
  const shown = picture.value;
  const mismatch =
    screen && shown && !fitPicture(screen, shown).plausible
      ? `The screenshot is ${shown.width}×${shown.height} but the dump's screen is ${screen.width}×${screen.height}, ` +
        "so the boxes may not line up. Check that they belong together, or set the size under the screen."
      : null;
  byId("dump", HTMLTextAreaElement).ariaInvalid = String(refusal.value !== null);
  showNotices(byId("input-notices", HTMLElement), [
    { kind: "error", text: openingError.value },
    { kind: "error", text: refusal.value },
    ...(report.value?.warnings ?? []).map((warning) => ({ kind: "warning" as const, text: sentence(warning) })),
    { kind: "warning", text: mismatch },
  ]);
}
