// What two looks tell of the typing between them.

import { shows } from "./keyboard";
import type { Look } from "./types";

export type Seen = Pick<Look, "elements" | "field">;

/** The value of the focused field, unless it is a password. */
export function fieldText({ field }: Seen): string | undefined {
  return field?.flags.includes("password") ? undefined : field?.value;
}

/**
 * Why `typed` did not arrive, if that is sure. A web page or a game may take text with no focused field in its dump,
 * so only a screen that has labels and has stayed the same counts.
 */
export function whyUntyped(before: Seen, now: Seen, typed: string): string | undefined {
  const { elements } = now;
  if (!elements?.some(({ text }) => text) || JSON.stringify(elements) !== JSON.stringify(before.elements)) return undefined;
  const text = fieldText(now);
  if (text !== undefined && !shows(text, typed)) return "the field did not take the text";
  const hasFocus = elements.some(({ flags }) => flags.includes("focused") && flags.includes("editable"));
  return hasFocus ? undefined : "no text field has the focus, so nothing was typed";
}
