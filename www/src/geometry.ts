// Boxes, points and pictures on a phone's screen, in the dump's pixels.

import type { Box, Point, Report, Size } from "./pruner/types";

export interface Fit extends Size {
  /** False where the picture can hardly be of this screen. */
  plausible: boolean;
}

/** How much of the dump's pixel space a screenshot covers. */
export function fitPicture({ screen, screenIsGuessed }: Report, picture: Size): Fit {
  const { width, height } = picture;
  const holdsScreen = width >= screen.width && height >= screen.height;
  // A dialog spans only part of the screen, and so tells no scale. A sheet or half a split screen spans one side of it.
  if (holdsScreen && (screenIsGuessed || width === screen.width || height === screen.height)) {
    return { width, height, plausible: true };
  }

  // The same screen at another scale. Many dumps leave out the navigation bar, which is below or, in landscape, beside.
  const excess = (height * screen.width) / width / screen.height;
  const isBarBeside = screen.width > screen.height && excess < 1 && excess > 1 / 1.2;
  if (isBarBeside) return { width: screen.width / excess, height: screen.height, plausible: true };
  const plausible = excess > 0.98 && excess < 1.2;
  if (holdsScreen && !plausible) return { width, height, plausible };
  return { width: screen.width, height: screen.height * excess, plausible };
}

export function area([left, top, right, bottom]: Box): number {
  return Math.max(0, right - left) * Math.max(0, bottom - top);
}

export function centre([left, top, right, bottom]: Box): Point {
  return [Math.trunc((left + right) / 2), Math.trunc((top + bottom) / 2)];
}

export function holds([left, top, right, bottom]: Box, x: number, y: number): boolean {
  return left <= x && x < right && top <= y && y < bottom;
}

/** The part of a box that is on the screen, if any. */
export function visiblePart([left, top, right, bottom]: Box, { width, height }: Size): Box | null {
  const part: Box = [Math.max(0, left), Math.max(0, top), Math.min(width, right), Math.min(height, bottom)];
  return area(part) > 0 ? part : null;
}

/** Lays an element over a box of the screen that its parent shows. */
export function place({ style }: HTMLElement, [left, top, right, bottom]: Box, { width, height }: Size): void {
  style.left = `${(100 * left) / width}%`;
  style.top = `${(100 * top) / height}%`;
  style.width = `${(100 * (right - left)) / width}%`;
  style.height = `${(100 * (bottom - top)) / height}%`;
}

/** Moves the dot of a chosen mark, which lies over `box`, to where the touch lands. */
export function placeTouch({ style }: HTMLElement, box: Box, [x, y]: Point = centre(box)): void {
  const [left, top, right, bottom] = box;
  style.setProperty("--touch-x", `${(100 * (x - left)) / Math.max(1, right - left)}%`);
  style.setProperty("--touch-y", `${(100 * (y - top)) / Math.max(1, bottom - top)}%`);
}

/** The pixel under the pointer, of the screen that `view` shows. */
export function pixelAt({ clientX, clientY }: MouseEvent, view: HTMLElement, screen: Size): Point {
  const { left, top, width, height } = view.getBoundingClientRect();
  return [Math.floor(((clientX - left) / width) * screen.width), Math.floor(((clientY - top) / height) * screen.height)];
}
