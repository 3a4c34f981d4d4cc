/** In pixels. */
export type Box = [left: number, top: number, right: number, bottom: number];

/** In pixels. */
export interface Size {
  width: number;
  height: number;
}

/** A pixel of the screen. */
export type Point = [x: number, y: number];
