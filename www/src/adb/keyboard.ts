// Typing: any text through ADBKeyboard, and plain ASCII through `input` without it.

import type { Shell } from "./shell";
import { excerpt, lettersOf, quoted } from "./text";

const adbKeyboard = "com.android.adbkeyboard/.AdbIME";
const longestText = 10_000;
/** Characters or keys in one command, which keeps it within the 4 KB that old phones take. */
const pieceLength = 400;
/** MobileRL's number, for a field whose text is not known. */
const usualDeletions = 100;
const keyCodes = { moveToEnd: 123, backspace: 67, delete: 112 };

/** By serial: what gives its own keyboard back to a phone that was lost in the middle of typing. */
const owed = new Map<string, string>();

export async function giveBackIfOwed(shell: Shell): Promise<void> {
  const command = owed.get(shell.serial);
  if (command) await shell.run(command);
  owed.delete(shell.serial);
}

/** Replaces the focused field's text, which is `old` if that is known. */
export async function replaceText(shell: Shell, old: string | undefined, text: string): Promise<void> {
  if (Array.from(text).length > longestText) throw new Error(`Cannot type over ${longestText} characters.`);
  // Some makers deny `ime` to adb, which then has no keyboard to use.
  if (!(await shell.lines("ime list -a -s")).includes(adbKeyboard)) {
    for (const command of keyCommands(old, text)) await shell.read(command);
    return;
  }
  await withAdbKeyboard(shell, async () => {
    await shell.read("am broadcast -a ADB_CLEAR_TEXT");
    for (const piece of piecesOf(text)) await shell.read(`am broadcast -a ADB_INPUT_B64 --es msg ${base64(piece)}`);
  });
}

/** Whether a field's label holds the typed text. Dumps fold white space, and older ones write dots for emoji. */
export function shows(label: string, typed: string): boolean {
  const letters = (text: string) => lettersOf(text).replace(/[\u{10000}-\u{10ffff}]/gu, "");
  return letters(label).includes(letters(typed));
}

async function withAdbKeyboard(shell: Shell, type: () => Promise<void>): Promise<void> {
  const usual = await shell.read("settings get secure default_input_method");
  if (usual === adbKeyboard) return type();
  const wasEnabled = (await shell.lines("ime list -s")).includes(adbKeyboard);
  const restore = [usual.includes("/") && `ime set ${quoted(usual)}`, !wasEnabled && `ime disable ${adbKeyboard}`];
  try {
    // `ime set` returns before the keyboard has started and has been handed the field.
    await shell.read(`ime enable ${adbKeyboard} && ime set ${adbKeyboard} && sleep 1`);
    await type();
  } finally {
    await giveBack(shell, restore.filter(Boolean).join(" && "));
  }
}

async function giveBack(shell: Shell, command: string): Promise<void> {
  if (!command) return;
  try {
    await shell.read(command).catch(() => shell.read(command));
  } catch (cause) {
    owed.set(shell.serial, command);
    const advice = "It may be left with ADBKeyboard: connect it here again, or choose your keyboard in its settings.";
    throw new Error(`${(cause as Error).message} ${advice}`, { cause });
  }
}

function keyCommands(old: string | undefined, text: string): string[] {
  const letter = /[^ -~]/u.exec(text)?.[0];
  if (letter !== undefined) {
    throw new Error(
      `Cannot type “${excerpt(text)}”: without ADBKeyboard, adb types only ASCII on one line, and not ` +
        `${JSON.stringify(letter)}. Install it from github.com/senzhk/ADBKeyBoard.`,
    );
  }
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
