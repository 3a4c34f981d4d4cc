// Boxes, points and pictures on a phone's screen, in the dump's pixels.

import type { Box, Point, Size } from "./pruner/types";

export interface Fit extends Size {
  /** False where the picture can hardly be of this screen. */
  plausible: boolean;
}

/** How much of the dump's pixel space a screenshot covers. */
export function fitPicture(screen: Size, picture: Size): Fit {
  const heightAtSameWidth = (picture.height * screen.width) / picture.width;
  const excess = heightAtSameWidth / screen.height - 1;
  // The same screen at any scale. It may be a little taller: many dumps leave out the navigation bar.
  const sameShape = excess > -0.02 && excess < 0.2;
  // The dump of a dialog spans only part of the screen.
  const holdsScreen = picture.width >= screen.width && picture.height >= screen.height;
  if (holdsScreen && (!sameShape || picture.width < screen.width * 1.2)) return { ...picture, plausible: true };
  return { width: screen.width, height: heightAtSameWidth, plausible: sameShape };
}

export function area([left, top, right, bottom]: Box): number {
  return Math.max(0, right - left) * Math.max(0, bottom - top);
}

/** The pixel that a touch of this box lands on. */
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

/** The pixel under the pointer, of the screen that `view` shows. */
export function pixelAt({ clientX, clientY }: MouseEvent, view: HTMLElement, screen: Size): Point {
  const { left, top, width, height } = view.getBoundingClientRect();
  return [Math.floor(((clientX - left) / width) * screen.width), Math.floor(((clientY - top) / height) * screen.height)];
}
