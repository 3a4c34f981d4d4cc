// The page's end of the adb driver. That runs in a worker, so decoding a screenshot does not block the page.

import { proxy } from "comlink";
import type { Connection } from "../adb/types";
import { PhoneClient } from "../phone/client";
import type { Action, Decision } from "../policy/types";
import type { Size } from "../pruner/types";
import { untilAborted } from "../waiting";
import { savedKeyboard, saveKeyboard } from "./keyboard-store";
import type { CaptureView, DriverHost, FingerPath, ScreenHash } from "./types";

export interface Capture extends CaptureView {
  /** The screenshot, as the inspector shows it. */
  file: Blob | undefined;
}

/** Not the simulated phone's, which may be busy. */
const bundle = new PhoneClient();

export const loadDriver = () => bundle.ask(() => Promise.resolve());

/** The worker drives only the phone that was opened last. */
export class RealPhone {
  private constructor(readonly connection: Connection) {}

  static async open(connection: Connection, signal: AbortSignal): Promise<RealPhone> {
    const host: DriverHost = {
      exec: (...command) => connection.exec(...command),
      saveKeyboard: (keyboard) => saveKeyboard(connection.serial, keyboard),
    };
    try {
      await untilAborted(bundle.ask((api) => api.openUsb(proxy(host), savedKeyboard(connection.serial))), signal);
      return new RealPhone(connection);
    } catch (error) {
      // Otherwise this tab would keep the phone from adb and from other tabs.
      await connection.close();
      throw error;
    }
  }

  /** The names that Launch takes. */
  apps(): Promise<string[]> {
    return bundle.ask((api) => api.usbApps());
  }

  async capture(): Promise<Capture> {
    const view = await bundle.ask((api) => api.usbCapture());
    return { ...view, file: view.screenshot ? new Blob([view.screenshot.png], { type: "image/png" }) : undefined };
  }

  /** Acts on the screen of the last capture. If the phone cannot, it gives the reason in words for the model. */
  perform(decision: Decision): Promise<string | undefined> {
    return bundle.ask((api) => api.usbPerform(decision));
  }
}

export function fingerPath(decision: Decision, screen: Size): Promise<FingerPath | null> {
  return bundle.ask((api) => api.fingerPath(decision, screen));
}

/** Whether the phone has left the screen that `decision` was made on. */
export function screenChanged(before: Capture, now: Capture, decision: Decision): Promise<boolean> {
  return bundle.ask((api) => api.screenChanged(before, now, decision));
}

/** Whether the steps have gone round in circles, and led back to the screen `now`. */
export function isLoop(steps: (readonly [ScreenHash, Action])[], now: ScreenHash): Promise<boolean> {
  return bundle.ask((api) => api.isLoop(steps, now));
}
