// The entry of `adb.js`: a phone on USB, driven with the commands of `crates/pool/src/phone`.

import { giveBackIfOwed } from "./loan";
import { AdbPhone } from "./phone";
import { Shell } from "./shell";
import type { AdbScript } from "./types";
import { openUsb } from "./usb";

export const connect: AdbScript["connect"] = async (device, connecting) => {
  const { signal } = connecting;
  // Closing the device also ends a greeting that is waiting for its answer.
  const closeDevice = () => device.close().catch(() => undefined);
  let shell: Shell | undefined;
  const close = () => shell?.close() ?? closeDevice();
  const giveUp = () => void close();
  signal.addEventListener("abort", giveUp);
  try {
    const transport = await openUsb(device, connecting);
    const name = transport.banner.model ?? device.productName ?? transport.serial;
    shell = new Shell(transport, closeDevice);
    const phone = new AdbPhone(name, shell, connecting.readDump);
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
