// Text on its way into a command, or out of one into a message.

import { escapeArg } from "@yume-chan/adb";

/** `text` as one word of a command. No shell can hold a NUL, so those are left out. */
export function quoted(text: string): string {
  return escapeArg(text.replaceAll("\0", ""));
}

/** The start of a program's output or of a user's text, on one line. */
export function excerpt(text: string): string {
  const longest = 200;
  const letters = Array.from(text.slice(0, 100 * longest).replace(/[\s\p{Cc}]+/gu, " ").trim());
  return letters.slice(0, longest).join("") + (letters.length > longest ? "…" : "");
}

/** Without spaces, signs and emoji. */
export function lettersOf(text: string): string {
  return text.replace(/[^\p{Alphabetic}\p{N}]/gu, "");
}
