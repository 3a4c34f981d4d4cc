// The entry of `adb.js`: a phone on USB, driven with the commands of `crates/pool/src/phone`.

import { giveBackIfOwed } from "./keyboard";
import { AdbPhone } from "./phone";
import { Shell } from "./shell";
import type { AdbScript } from "./types";
import { openUsb } from "./usb";

export const connect: AdbScript["connect"] = async (device, connecting) => {
  const { signal } = connecting;
  // Closing the device also ends a greeting that is waiting for its answer.
  const close = () => device.close().catch(() => undefined);
  const giveUp = () => void close();
  signal.addEventListener("abort", giveUp);
  try {
    const transport = await openUsb(device, connecting);
    const name = transport.banner.model ?? device.productName ?? transport.serial;
    const shell = new Shell(transport);
    const phone = new AdbPhone(name, shell, connecting.readDump, close);
    await phone.checkBooted();
    await giveBackIfOwed(shell);
    signal.throwIfAborted();
    return phone;
  } catch (error) {
    // Otherwise this tab would keep the phone from adb and from other tabs.
    await close();
    throw error;
  } finally {
    signal.removeEventListener("abort", giveUp);
  }
};
