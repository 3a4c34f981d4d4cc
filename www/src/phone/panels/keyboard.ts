// A keyboard that works, laid over the one in the phone's screenshot, which has only letters. Its keys type, as the
// user's own do, so an episode records text and no taps on keys. A policy still sees the screenshot.

import { effect, signal } from "@preact/signals-core";
import { place } from "../../geometry";
import { byId, element } from "../../ui/dom";
import { screen, touchable } from "../state";
import { act, edit } from "../user";

const rows = ["1234567890", "qwertyuiop", "asdfghjkl", "⇧zxcvbnm⌫", "@-, .?↵"];
/** What Shift makes of the keys that are no letters. */
const [unshifted, shifted] = ["1234567890@-,.?", "!\"#$%&*+()'_;:/"];
const names: Record<string, string> = { "⇧": "Shift", "⌫": "Backspace", "↵": "Enter", " ": "Space" };

const isShifted = signal(false);

export function mountKeyboard(): void {
  const keyboard = byId("keyboard", HTMLElement);
  keyboard.append(...rows.map((row) => element("div", "", ...Array.from(row, drawKey))));
  effect(() => {
    const bounds = touchable.value ? screen.value?.keyboard : null;
    keyboard.hidden = !bounds;
    if (bounds && screen.value) place(keyboard, bounds, screen.value.size);
    else isShifted.value = false;
  });
}

function drawKey(key: string): HTMLElement {
  const letter = () => (isShifted.value ? (shifted[unshifted.indexOf(key)] ?? key.toUpperCase()) : key);
  const button = element("button", names[key]?.toLowerCase() ?? "");
  // Every other key is on the user's own keyboard.
  button.tabIndex = key === "↵" ? 0 : -1;
  button.ariaLabel = names[key] ?? null;
  effect(() => {
    button.textContent = letter();
    if (key === "⇧") button.ariaPressed = String(isShifted.value);
  });
  button.addEventListener("click", () => {
    if (key === "↵") act({ name: "Enter" });
    else if (key === "⌫") edit(1, "");
    else if (key !== "⇧") edit(0, letter());
    isShifted.value = key === "⇧" && !isShifted.value;
    // There the user's own keys go on working, and this keyboard may be about to go.
    byId("handset", HTMLElement).focus({ preventScroll: true });
  });
  return button;
}
