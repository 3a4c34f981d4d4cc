import type { Progress } from "../wasm/download";
import { byId } from "./dom";
import { bytes } from "./text";

export interface Status {
  text: string;
  /** How much is done: null if unknown, and left out for no bar at all. */
  share?: number | null;
}

/** How the loading of `what`, such as "the model", is going. */
export function describeProgress(what: string, now: Progress): Status {
  if (now.stage === "building") {
    const text = `The code of ${what} is still being built, which takes some minutes. It will run by itself.`;
    return { text, share: null };
  }
  if (now.received === now.total) return { text: `Starting ${what}…`, share: 1 };
  const amount = bytes(now.received) + (now.total ? ` of ${bytes(now.total)}` : "");
  return { text: `Downloading ${what}: ${amount}`, share: now.total ? now.received / now.total : null };
}

/** Fills the line `#NAME-status` and the bar `#NAME-progress`. */
export function showProgress(name: string, { text, share }: Status): void {
  const status = byId(`${name}-status`, HTMLElement);
  status.textContent = text;
  // A screen reader would otherwise announce every downloaded chunk.
  status.ariaBusy = String(typeof share === "number");
  const bar = byId(`${name}-progress`, HTMLProgressElement);
  bar.hidden = share === undefined;
  if (typeof share === "number") bar.value = share;
  else bar.removeAttribute("value");
}
