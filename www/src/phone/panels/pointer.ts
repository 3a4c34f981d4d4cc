// Mouse, pen and finger on the phone: a click taps, a hold presses long, and a drag or the wheel swipes.

import { pixelAt } from "../../geometry";
import type { Point } from "../../pruner/types";
import { byId } from "../../ui/dom";
import { drawTrail } from "../../ui/trail";
import { takeOver } from "../player";
import { aim, lookingAt, playable, screen, touchable } from "../state";
import { act, perform } from "../user";

/** Android's own threshold, in milliseconds. */
const longPress = 500;
/** A pointer that strays by fewer CSS pixels has not moved. */
const slop = 10;
/** Wheel events that follow one another within this many milliseconds are one swipe. */
const wheelGap = 250;

export function mountPointer(): void {
  const handset = byId("handset", HTMLElement);
  const pixel = (event: MouseEvent): Point => pixelAt(event, handset, screen.value?.size ?? { width: 0, height: 0 });
  listenToTouches(handset, pixel);
  listenToWheel(handset, pixel);
}

function listenToTouches(handset: HTMLElement, pixel: (event: MouseEvent) => Point): void {
  let down: PointerEvent | undefined;
  let holding: number | undefined;
  const hasMoved = (from: PointerEvent, to: PointerEvent) =>
    Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) > slop;
  const stopHolding = () => {
    clearTimeout(holding);
    handset.classList.remove("held");
    aim.value = null;
  };
  const release = () => {
    down = undefined;
    stopHolding();
    drawTrail("drag-trail");
  };

  handset.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary || !touchable.value) return;
    // The screen must hold still under the finger.
    takeOver();
    down = event;
    handset.setPointerCapture(event.pointerId);
    aim.value = { box: [...pixel(event), ...pixel(event)], element: null };
    holding = setTimeout(() => handset.classList.add("held"), longPress);
  });
  handset.addEventListener("pointermove", (event) => {
    if (down?.pointerId !== event.pointerId || !hasMoved(down, event)) return;
    stopHolding();
    drawTrail("drag-trail", [pixel(down), pixel(event)], screen.value?.size);
  });
  handset.addEventListener("pointerup", (event) => {
    if (down?.pointerId !== event.pointerId) return;
    const [start, name] = [pixel(down), event.timeStamp - down.timeStamp < longPress ? "Tap" : "Long Press"];
    if (hasMoved(down, event)) perform({ drag: [start, pixel(event)] });
    else act({ name, element: [...start, ...start] });
    release();
  });
  handset.addEventListener("pointercancel", release);
  // A touch on an earlier screen would land on something else.
  handset.addEventListener("click", () => {
    if (playable.value) lookingAt.value = null;
  });
  // A held finger opens the browser's menu.
  handset.addEventListener("contextmenu", (event) => {
    if (down) event.preventDefault();
  });
}

function listenToWheel(handset: HTMLElement, pixel: (event: MouseEvent) => Point): void {
  let lastTurn = -Infinity;
  const swipe = (event: WheelEvent) => {
    const { deltaX, deltaY, ctrlKey, timeStamp } = event;
    if (!touchable.value || ctrlKey || (deltaX === 0 && deltaY === 0)) return;
    event.preventDefault();
    const isNew = timeStamp - lastTurn > wheelGap;
    lastTurn = timeStamp;
    if (!isNew) return;
    const [across, down] = [deltaX > 0 ? "left" : "right", deltaY > 0 ? "up" : "down"];
    const direction = Math.abs(deltaX) > Math.abs(deltaY) ? across : down;
    act({ name: "Swipe", direction, dist: "medium", element: [...pixel(event), ...pixel(event)] });
  };
  handset.addEventListener("wheel", swipe, { passive: false });
}
