// The input panel: samples, files, and what is wrong with the input.

import { effect } from "@preact/signals-core";
import { receiveFiles } from "../files";
import { fitPicture } from "../geometry";
import { clearInput, openFiles, openingError, openSample } from "../input";
import { samples } from "../samples";
import { openedSample, picture, refusal, report, sizeIsRefused } from "../state";
import { byId, connectPicker, element } from "../ui/dom";
import { showNotices } from "../ui/notice";
import { sentence } from "../ui/text";
import { mountEditor } from "./editor";

export function mountInput(): void {
  mountEditor();
  mountSamples();
  mountPickers();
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
}

function mountPickers(): void {
  const addPicture = byId("add-picture", HTMLButtonElement);
  const removePicture = byId("remove-picture", HTMLButtonElement);
  connectPicker(byId("open", HTMLButtonElement), byId("files", HTMLInputElement), receiveFiles);
  connectPicker(addPicture, byId("picture-file", HTMLInputElement), (files) => openFiles([], files));

  byId("clear", HTMLButtonElement).addEventListener("click", () => {
    clearInput();
    byId("dump", HTMLTextAreaElement).focus();
  });
  removePicture.addEventListener("click", () => (picture.value = null));
  effect(() => {
    const shown = picture.value;
    byId("picture-name", HTMLElement).textContent = shown ? shown.name : "No screenshot";
    const [leaving, coming] = shown ? [addPicture, removePicture] : [removePicture, addPicture];
    const hadFocus = document.activeElement === leaving;
    leaving.hidden = true;
    coming.hidden = false;
    if (hadFocus) coming.focus();
  });
}

function showProblems(): void {
  const [pruned, shown] = [report.value, picture.value];
  const screen = pruned?.screen;
  const mismatch =
    screen && shown && !fitPicture(pruned, shown).plausible
      ? `The screenshot is ${shown.width}×${shown.height} but the dump's screen is ${screen.width}×${screen.height}, ` +
        "so the boxes may not line up. Check that they belong together, or set the size under the screen."
      : null;
  byId("dump", HTMLTextAreaElement).ariaInvalid = String(refusal.value !== null && !sizeIsRefused.value);
  showNotices(byId("input-notices", HTMLElement), [
    { kind: "error", text: openingError.value },
    { kind: "error", text: refusal.value },
    ...(report.value?.warnings ?? []).map((warning) => ({ kind: "warning" as const, text: sentence(warning) })),
    { kind: "warning", text: mismatch },
  ]);
}
