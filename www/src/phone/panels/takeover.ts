// The actions that have no place on the screen, and undoing.

import { computed, effect } from "@preact/signals-core";
import { byId } from "../../ui/dom";
import { live, playable, setup } from "../state";
import { act, undo } from "../user";

export function mountTakeover(): void {
  const apps = byId("app", HTMLSelectElement);
  const message = byId("message", HTMLInputElement);
  const undoButton = byId("undo", HTMLButtonElement);
  const onSubmit = (id: string, submit: () => void) =>
    byId(id, HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      submit();
    });

  for (const name of ["Back", "Home", "Wait"]) {
    byId(name.toLowerCase(), HTMLElement).addEventListener("click", () => act({ name }));
  }
  onSubmit("launching", () => act({ name: "Launch", app: apps.value }));
  const end = (name: string, otherwise?: string) => {
    act({ name, message: message.value.trim() || otherwise });
    // This form is about to be disabled.
    byId("handset", HTMLElement).focus();
  };
  onSubmit("finishing", () => end("Finish"));
  byId("give-up", HTMLElement).addEventListener("click", () => end("Take Over", "The task cannot be done."));

  // Whoever clicked here types on the phone next. Left on the button, each space would press it again.
  byId("takeover-panel", HTMLElement).addEventListener("click", ({ target, detail }) => {
    const isClicked = detail > 0 && target instanceof Element && target.closest("button");
    if (isClicked) byId("handset", HTMLElement).focus({ preventScroll: true });
  });

  const canUndo = computed(() => Boolean(live.value?.steps.length));
  undoButton.addEventListener("click", () => {
    if (canUndo.value) undo();
  });
  effect(() => {
    undoButton.ariaDisabled = String(!canUndo.value);
    byId("actions", HTMLFieldSetElement).disabled = !playable.value;
  });
  setup.subscribe(() => {
    apps.replaceChildren(...(live.peek()?.apps ?? []).map((app) => new Option(app, app)));
    message.value = "";
  });
}
