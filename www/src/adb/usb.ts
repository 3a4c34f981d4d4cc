// Claiming a USB device, and getting its owner's permission to debug it.

import {
  AdbDaemonTransport,
  AdbPublicKeyAuthenticator,
  AdbSignatureAuthenticator,
  type AdbAuthenticator,
} from "@yume-chan/adb";
import AdbWebCredentialStore from "@yume-chan/adb-credential-web";
import { AdbDaemonWebUsbDevice, AdbDaemonWebUsbDeviceManager } from "@yume-chan/adb-daemon-webusb";
import type { Connecting } from "./types";

/** For a phone's answer to the greeting, in milliseconds. Its owner may take any time. */
const patience = 10_000;

export async function openUsb(raw: USBDevice, { onAsking, signal }: Connecting): Promise<AdbDaemonTransport> {
  const device = (await new AdbDaemonWebUsbDeviceManager(navigator.usb).getDevices()).find((it) => it.raw === raw);
  if (!device) throw new Error("The phone was unplugged, or its USB debugging was turned off.");
  const connection = await device.connect().catch((cause: unknown) => {
    throw new Error(whyNotClaimed(cause), { cause });
  });
  signal.throwIfAborted();

  let timer: number | undefined;
  const silence = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error("The phone does not answer. Unlock it, or plug it in again.")), patience);
  });
  // The library offers the public key once no stored key has been accepted, and that makes the phone ask.
  const ask: AdbAuthenticator = (...request) => {
    clearTimeout(timer);
    onAsking();
    return AdbPublicKeyAuthenticator(...request);
  };
  const greeting = AdbDaemonTransport.authenticate({
    serial: device.serial,
    connection,
    credentialStore: new AdbWebCredentialStore("Tapwright"),
    authenticators: [AdbSignatureAuthenticator, ask],
  }).catch((cause: unknown) => {
    const advice = "Check the cable, allow USB debugging on the phone, and let this page keep site data for its key.";
    throw new Error(`The connection ended before the phone accepted it (${String(cause)}). ${advice}`, { cause });
  });
  return Promise.race([greeting, silence]).finally(() => clearTimeout(timer));
}

function whyNotClaimed(cause: unknown): string {
  if (cause instanceof AdbDaemonWebUsbDevice.DeviceBusyError) {
    return (
      "Another program holds the phone, most likely the adb server. " +
      "Close Android Studio and other tabs that use the phone, run `adb kill-server`, and connect again."
    );
  }
  if (cause instanceof DOMException && cause.name === "SecurityError") {
    return (
      "The system does not let the browser open the phone. Run `adb kill-server`. " +
      "On Linux the phone also needs a udev rule, and on Windows the WinUSB driver."
    );
  }
  return `The phone could not be opened (${String(cause)}). Plug it in again.`;
}
