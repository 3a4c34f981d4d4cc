// Whether the phone has left the screen that a step was proposed on.

import type { Look } from "../adb/types";
import { area, centre, visiblePart } from "../geometry";
import type { Box, Point } from "../pruner/types";
import { sizeOf, type Proposal } from "./state";

/** A caret or a small spinner changes less than this share of the pixels. */
const tolerance = 0.02;
/** Half the side of a fingertip, as a share of the screen's width. */
const reach = 0.05;

export function hasChanged({ look: before, action, path }: Proposal, now: Look): boolean {
  const outline = (look: Look) => JSON.stringify([sizeOf(look), look.app, look.elements]);
  if (outline(before) !== outline(now)) return true;
  // A touch that names no element, as on a map, was aimed by the pixels.
  const isByEye = action.element && !path && !before.elements?.some(({ bounds }) => bounds.join() === action.element?.join());
  if (before.elements && !(isByEye && before.shot)) return false;

  // A screen without a dump is one that keeps moving, so a touch asks only for the same pixels under the finger.
  const [one, other] = [before.shot?.pixels, now.shot?.pixels];
  if (!one || one.width !== other?.width || one.height !== other.height) return true;
  const touch = path?.[0] ?? action.point ?? (action.element ? centre(action.element) : undefined);
  const under = touch && fingertip(touch, one.width / before.size.width, reach * one.width);
  const box = visiblePart(under ?? [0, 0, one.width, one.height], one);
  return !box || differingPixels(one, other, box) > tolerance * area(box);
}

function fingertip([x, y]: Point, scale: number, radius: number): Box {
  return [x * scale - radius, y * scale - radius, x * scale + radius, y * scale + radius].map(Math.round) as Box;
}

function differingPixels(one: ImageData, other: ImageData, [left, top, right, bottom]: Box): number {
  const [before, now] = [new Uint32Array(one.data.buffer), new Uint32Array(other.data.buffer)];
  let count = 0;
  for (let row = top * one.width; row < bottom * one.width; row += one.width) {
    for (let at = row + left; at < row + right; at++) count += Number(before[at] !== now[at]);
  }
  return count;
}
