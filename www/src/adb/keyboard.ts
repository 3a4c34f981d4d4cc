// Typing: any text through ADBKeyboard, and plain ASCII through `input` without it.

import { adbKeyboard, withAdbKeyboard } from "./loan";
import type { Shell } from "./shell";
import { lettersOf, quoted } from "./text";

const longestText = 10_000;
/** Characters or keys in one command, which keeps it within the 4 KB that old phones take. */
const pieceLength = 400;
/** MobileRL's number, for a field whose text is not known. */
const usualDeletions = 100;
const keyCodes = { moveToEnd: 123, backspace: 67, delete: 112 };

/**
 * Replaces the focused field's text, which is `old` if that is known. If the phone cannot take this text, it gives the
 * reason, and the field is as it was.
 */
export async function replaceText(shell: Shell, old: string | undefined, text: string): Promise<string | undefined> {
  if (Array.from(text).length > longestText) return `nothing was typed, since the text has over ${longestText} characters`;
  // Some makers deny `ime` to adb, which then has no keyboard to use.
  if ((await shell.lines("ime list -a -s")).includes(adbKeyboard)) {
    await withAdbKeyboard(shell, async () => {
      await shell.read("am broadcast -a ADB_CLEAR_TEXT");
      for (const piece of piecesOf(text)) await shell.read(`am broadcast -a ADB_INPUT_B64 --es msg ${base64(piece)}`);
    });
    return undefined;
  }
  const letter = /[^ -~]/u.exec(text)?.[0];
  if (letter !== undefined) {
    return (
      "nothing was typed: without ADBKeyboard (github.com/senzhk/ADBKeyBoard), " +
      `this phone takes only ASCII on one line, and not '${JSON.stringify(letter).slice(1, -1)}'`
    );
  }
  for (const command of keyCommands(old, text)) await shell.read(command);
  return undefined;
}

/** Whether a field's label holds the typed text. Dumps fold white space, and older ones write dots for emoji. */
export function shows(label: string, typed: string): boolean {
  const letters = (text: string) => lettersOf(text).replace(/[\u{10000}-\u{10ffff}]/gu, "");
  return letters(label).includes(letters(typed));
}

function keyCommands(old: string | undefined, text: string): string[] {
  // To the end of the line, then deletions both ways, as the field may have more lines. Its label may lack spaces.
  const deletions = old === undefined ? usualDeletions : Math.min(Math.floor(old.length * 1.25) + 2, longestText);
  const repeated = (key: number) => Array<number>(deletions).fill(key);
  const keys = [keyCodes.moveToEnd, ...repeated(keyCodes.backspace), ...repeated(keyCodes.delete)];
  // `input` reads `%s` as a space and has no escape for it, so no piece goes on after a `%`.
  const pieces = text.split(/(?<=%)/).flatMap(piecesOf);
  return [
    ...inGroups(keys).map((group) => `input keyevent ${group.join(" ")}`),
    ...pieces.map((piece) => `input text ${quoted(piece.replaceAll(" ", "%s"))}`),
  ];
}

function inGroups<T>(items: T[]): T[][] {
  const length = Math.ceil(items.length / pieceLength);
  return Array.from({ length }, (_, group) => items.slice(group * pieceLength, (group + 1) * pieceLength));
}

function piecesOf(text: string): string[] {
  return inGroups(Array.from(text)).map((letters) => letters.join(""));
}

function base64(text: string): string {
  return btoa(String.fromCharCode(...new TextEncoder().encode(text)));
}
