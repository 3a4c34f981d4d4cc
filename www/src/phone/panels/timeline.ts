// Moving through an episode, and its verdict.

import { effect } from "@preact/signals-core";
import { view } from "../../state";
import { byId, isTextField } from "../../ui/dom";
import { episode, length, lookAt, position } from "../state";
import { endOf, verdictOf } from "./wording";

export function mountTimeline(): void {
  const slider = byId("timeline", HTMLInputElement);
  const [earlier, later] = [byId("earlier", HTMLElement), byId("later", HTMLElement)];

  slider.addEventListener("input", () => lookAt(slider.valueAsNumber));
  earlier.addEventListener("click", () => lookAt(position.value - 1));
  later.addEventListener("click", () => lookAt(position.value + 1));
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isTaken = isTextField(event.target) || event.target instanceof HTMLSelectElement;
    const isModified = event.shiftKey || event.altKey || event.ctrlKey || event.metaKey;
    if (!by || isTaken || isModified || view.value !== "phone") return;
    event.preventDefault();
    lookAt(position.value + by);
  });

  effect(() => {
    const [at, last] = [position.value, length.value];
    const words = at < last ? `Step ${at + 1} of ${last}` : endOf(episode.value);
    [slider.max, slider.value, slider.ariaValueText] = [String(last), String(at), words];
    byId("position", HTMLElement).textContent = words;
    earlier.ariaDisabled = String(at === 0);
    later.ariaDisabled = String(at === last);
  });
  effect(() => {
    const verdict = byId("verdict", HTMLElement);
    verdict.textContent = verdictOf(episode.value);
    verdict.dataset.success = String(episode.value?.success);
  });
}
