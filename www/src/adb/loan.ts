// Borrowing a phone's keyboard for ADBKeyboard. The browser notes the loan first, so that it outlasts the page.

import type { Shell } from "./shell";
import { quoted } from "./text";

export const adbKeyboard = "com.android.adbkeyboard/.AdbIME";

/** How the phone was before. */
interface Loan {
  usual: string;
  wasEnabled: boolean;
}

/** By serial, for a browser that denies the page its storage. */
const loans = new Map<string, Loan>();
const keyOf = (serial: string) => `tapwright-keyboard ${serial}`;
const keyboardOf = (shell: Shell) => shell.read("settings get secure default_input_method");

export async function withAdbKeyboard(shell: Shell, type: () => Promise<void>): Promise<void> {
  const usual = await keyboardOf(shell);
  if (usual === adbKeyboard) return type();
  const loan = { usual, wasEnabled: (await shell.lines("ime list -s")).includes(adbKeyboard) };
  note(shell.serial, loan);
  try {
    // `ime set` returns before the keyboard has started and has been handed the field.
    await shell.read(`ime enable ${adbKeyboard} && ime set ${adbKeyboard} && sleep 1`);
    await type();
  } finally {
    await giveBack(shell, loan);
  }
}

/** For a phone that was lost in the middle of typing. A keyboard that its owner has chosen since then stays. */
export async function giveBackIfOwed(shell: Shell): Promise<void> {
  const loan = noted(shell.serial);
  if (!loan) return;
  // A keyboard may have been uninstalled meanwhile, which is no reason to refuse the phone.
  await shell.run(restoring((await keyboardOf(shell)) === adbKeyboard ? loan : { ...loan, usual: "" }) || "true");
  note(shell.serial, undefined);
}

function restoring({ usual, wasEnabled }: Loan): string {
  const commands = [usual.includes("/") && `ime set ${quoted(usual)}`, !wasEnabled && `ime disable ${adbKeyboard}`];
  return commands.filter(Boolean).join(" && ");
}

async function giveBack(shell: Shell, loan: Loan): Promise<void> {
  const command = restoring(loan);
  try {
    if (command) await shell.read(command).catch(() => shell.read(command));
  } catch (cause) {
    const advice = "It may be left with ADBKeyboard: connect it here again, or choose your keyboard in its settings.";
    throw new Error(`${(cause as Error).message} ${advice}`, { cause });
  }
  note(shell.serial, undefined);
}

function note(serial: string, loan: Loan | undefined): void {
  if (loan) loans.set(serial, loan);
  else loans.delete(serial);
  try {
    if (loan) localStorage.setItem(keyOf(serial), JSON.stringify(loan));
    else localStorage.removeItem(keyOf(serial));
  } catch {
    // The note then lasts as long as the page.
  }
}

function noted(serial: string): Loan | undefined {
  try {
    const { usual, wasEnabled } = JSON.parse(localStorage.getItem(keyOf(serial)) ?? "") as Record<string, unknown>;
    return { usual: String(usual), wasEnabled: wasEnabled === true };
  } catch {
    return loans.get(serial);
  }
}
