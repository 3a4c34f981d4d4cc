// What the `phone` bundle exports for a phone on USB: see `web/src/phone/usb.rs`, where each field is explained.

import type { Connection } from "../adb/types";
import type { Action, Decision, ScreenSummary } from "../policy/types";
import type { Box, Point, Size } from "../pruner/types";

/** Only the bundle reads these two. */
export type ScreenHash = object;
export type SavedKeyboard = object;

export type FingerPath = [start: Point, end: Point];

export interface CaptureView {
  size: Size;
  xml: string;
  screenshot: { png: Uint8Array<ArrayBuffer>; size: Size } | null;
  app: string | null;
  focusedField: Box | null;
  warnings: string[];
  noEffect: string | null;
  hash: ScreenHash;
  summary: ScreenSummary;
}

/** What the driver needs of the page, since a worker has neither the chosen USB device nor `localStorage`. */
export interface DriverHost {
  exec: Connection["exec"];
  saveKeyboard(keyboard: SavedKeyboard | null): void;
}

export interface UsbPhone {
  apps(): Promise<string[]>;
  capture(): Promise<CaptureView>;
  perform(decision: Decision): Promise<string | undefined>;
  free(): void;
}

export interface UsbExports {
  UsbPhone: { open(host: DriverHost, savedKeyboard: SavedKeyboard | null): Promise<UsbPhone> };
  screenChanged(before: CaptureView, now: CaptureView, decision: Decision): boolean;
  fingerPath(decision: Decision, screen: Size): FingerPath | null;
  isLoop(steps: (readonly [ScreenHash, Action])[], now: ScreenHash): boolean;
}
