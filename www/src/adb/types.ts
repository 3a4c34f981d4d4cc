// What `adb.js` exports. The rest of the page imports nothing else of this folder, which loads at "Connect phone".

export interface Connection {
  name: string;
  serial: string;
  /** Resolves when the phone is unplugged or closed. */
  gone: Promise<void>;
  /** Runs `line` through adb's `exec` service, and gives all that it printed, or null once the time is up. */
  exec(line: string, timeoutMs: number, maxBytes: number): Promise<Uint8Array | null>;
  close(): Promise<void>;
}

export interface Connecting {
  /** Called when the phone starts to ask its owner for permission. */
  onAsking: () => void;
  signal: AbortSignal;
}

export interface AdbScript {
  connect: (device: USBDevice, connecting: Connecting) => Promise<Connection>;
}
