// The entry of `adb.js`: adb's transport over WebUSB. The commands come from the driver in `crates/adb`.

import { UsbConnection } from "./connection";
import type { AdbScript } from "./types";
import { openUsb } from "./usb";

export const connect: AdbScript["connect"] = async (device, connecting) => {
  const { signal } = connecting;
  // Closing the device also ends a handshake that is waiting for its answer.
  const closeDevice = () => device.close().catch(() => undefined);
  const giveUp = () => void closeDevice();
  signal.addEventListener("abort", giveUp);
  try {
    const transport = await openUsb(device, connecting);
    return new UsbConnection(transport.banner.model ?? device.productName ?? transport.serial, transport, closeDevice);
  } catch (error) {
    // Otherwise this tab would keep the phone from adb and from other tabs.
    await closeDevice();
    throw error;
  } finally {
    signal.removeEventListener("abort", giveUp);
  }
};
