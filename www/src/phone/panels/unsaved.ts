// Steps of the user's that no file holds yet: those of earlier tasks can still be saved, and leaving the page asks first.

import { effect } from "@preact/signals-core";
import { byId, element } from "../../ui/dom";
import { counted } from "../../ui/text";
import { discard, hasUnsavedSteps, saveSetAside } from "../episodes";
import { setAside, type Recording } from "../state";

export function mountUnsaved(): void {
  const list = byId("set-aside", HTMLElement);
  effect(() => {
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(...setAside.value.toReversed().map(drawEpisode));
    list.hidden = setAside.value.length === 0;
    if (hadFocus) (list.querySelector("button") ?? byId("start", HTMLElement)).focus();
  });
  effect(() => {
    const warn = (event: Event) => event.preventDefault();
    // Only then, since some browsers keep no page for Back that has this listener.
    if (hasUnsavedSteps.value) addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  });
}

function drawEpisode(earlier: Recording, age: number): HTMLElement {
  const button = (className: string, text: string, press: () => unknown) => {
    const created = Object.assign(element("button", className, text), { type: "button" });
    // The second half of a double click would hit the next episode's button.
    created.addEventListener("click", (event) => event.detail <= 1 && press());
    return created;
  };
  return element(
    "li",
    "cluster",
    element("span", "dim", `Not saved: ${earlier.fileName}, ${counted(earlier.steps.length, "step")}`),
    button("", age === 0 ? "Save your last episode" : "Save this earlier episode", () => saveSetAside(earlier)),
    button("quiet", "Discard", () => discard(earlier)),
  );
}
