// Keeps a phone's own keyboard while the driver types, so that a later visit can restore it after an unplugging.

import type { SavedKeyboard } from "./types";

/** By serial, for a browser that denies the page its storage. */
const inMemory = new Map<string, SavedKeyboard | null>();
const keyOf = (serial: string) => `tapwright-keyboard ${serial}`;

export function saveKeyboard(serial: string, keyboard: SavedKeyboard | null): void {
  inMemory.set(serial, keyboard);
  try {
    if (keyboard) localStorage.setItem(keyOf(serial), JSON.stringify(keyboard));
    else localStorage.removeItem(keyOf(serial));
  } catch {
    // The record then lasts as long as the page.
  }
}

export function savedKeyboard(serial: string): SavedKeyboard | null {
  try {
    return JSON.parse(localStorage.getItem(keyOf(serial)) ?? "") as SavedKeyboard;
  } catch {
    return inMemory.get(serial) ?? null;
  }
}
