// Mouse, pen and finger on the phone: a click taps, a hold presses long, and a drag or the wheel swipes.

import { pixelAt } from "../../geometry";
import type { Point } from "../../pruner/types";
import { byId } from "../../ui/dom";
import { drawTrail } from "../../ui/trail";
import { running, takeOver } from "../player";
import { aim, lookingAt, playable, screen, touchable } from "../state";
import type { Screen } from "../types";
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

/**
 * Whether the wheel and a finger's drag swipe the phone, and do not scroll the page. A user who is only watching, or
 * on the way past the phone, means the page.
 */
function takesScrolling(handset: HTMLElement): boolean {
  const isInUse = document.activeElement === handset || document.activeElement === byId("typed", HTMLElement);
  const pageScrolls = document.documentElement.scrollHeight > document.documentElement.clientHeight;
  return touchable.value && !running.value && (isInUse || !pageScrolls);
}

function listenToTouches(handset: HTMLElement, pixel: (event: MouseEvent) => Point): void {
  let down: PointerEvent | undefined;
  /** The screen that the pointer came down on. */
  let touched: Screen | null = null;
  /** False for a finger that may yet turn out to scroll the page. */
  let isClaimed = false;
  let holding: number | undefined;
  const hasMoved = (from: PointerEvent, to: PointerEvent) =>
    Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) > slop;
  const stopHolding = () => {
    clearTimeout(holding);
    handset.classList.remove("held");
    aim.value = null;
  };
  const release = () => {
    [down, isClaimed] = [undefined, false];
    stopHolding();
    drawTrail("drag-trail");
  };

  handset.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary || !touchable.value) return;
    if (event.target instanceof Element && event.target.closest("#keyboard")) return;
    [down, touched, isClaimed] = [event, screen.value, event.pointerType === "mouse" || takesScrolling(handset)];
    // The screen must hold still under the finger.
    if (isClaimed) takeOver();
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
    // A policy that has moved meanwhile has put something else under the finger.
    if (touched !== screen.value) takeOver();
    else if (hasMoved(down, event)) perform({ drag: [start, pixel(event)] });
    else act({ name, element: [...start, ...start] });
    release();
    handset.focus({ preventScroll: true });
  });
  handset.addEventListener("pointercancel", release);
  // Otherwise the browser scrolls the page, and cancels the pointer.
  const keepFinger = (event: TouchEvent) => {
    if (isClaimed && event.cancelable && event.touches.length === 1) event.preventDefault();
  };
  handset.addEventListener("touchmove", keepFinger, { passive: false });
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
  let isSwiping = false;
  // On the whole view, so that a scroll which began beside the phone stays the page's when the phone passes under it.
  const swipe = (event: WheelEvent) => {
    const { deltaX, deltaY, ctrlKey, timeStamp, target } = event;
    if (ctrlKey || (deltaX === 0 && deltaY === 0)) return;
    const isNew = timeStamp - lastTurn > wheelGap;
    lastTurn = timeStamp;
    if (isNew) isSwiping = target instanceof Node && handset.contains(target) && takesScrolling(handset);
    if (isSwiping) event.preventDefault();
    if (!isSwiping || !isNew) return;
    const [across, down] = [deltaX > 0 ? "left" : "right", deltaY > 0 ? "up" : "down"];
    const direction = Math.abs(deltaX) > Math.abs(deltaY) ? across : down;
    act({ name: "Swipe", direction, dist: "medium", element: [...pixel(event), ...pixel(event)] });
  };
  byId("phone-view", HTMLElement).addEventListener("wheel", swipe, { passive: false });
}
