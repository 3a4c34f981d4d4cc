import { byId } from "./dom";

let timer: number | undefined;

/** Says something in passing. */
export function toast(message: string): void {
  const box = byId("toast", HTMLElement);
  box.textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => box.replaceChildren(), 2500);
}
