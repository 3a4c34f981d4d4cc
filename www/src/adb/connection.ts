// An open adb transport, and one command's bytes over it.

import type { AdbSocket, AdbTransport } from "@yume-chan/adb";
import { sleep, untilAborted } from "../waiting";
import type { Connection } from "./types";

/** How long a phone may take to be told that the page is leaving. */
const closeTimeoutMs = 1000;
const unplugged = "The phone was unplugged, or it ended the connection.";

export class UsbConnection implements Connection {
  readonly gone: Promise<void>;
  /** Fails the commands under way. The library would leave one that has not started yet waiting for ever. */
  private readonly closed = new AbortController();

  constructor(
    readonly name: string,
    private readonly transport: AdbTransport,
    private readonly closeDevice: () => Promise<void>,
  ) {
    const end = () => this.closed.abort();
    this.gone = transport.disconnected.then(end, end);
  }

  get serial(): string {
    return this.transport.serial;
  }

  /** Through the library, which takes a device that is closed behind its back for broken, and throws out of reach. */
  async close(): Promise<void> {
    this.closed.abort();
    await Promise.race([this.transport.close(), sleep(closeTimeoutMs)]).catch(() => undefined);
    await this.closeDevice();
  }

  async exec(line: string, timeoutMs: number, maxBytes: number): Promise<Uint8Array | null> {
    const stop = AbortSignal.any([this.closed.signal, AbortSignal.timeout(timeoutMs)]);
    if (stop.aborted) throw new Error(unplugged);
    // The library's `spawn` would split the line and join it again.
    const opening = Promise.resolve(this.transport.connect(`exec:${line}`));
    try {
      return await untilAborted(opening.then((socket) => readAll(socket, maxBytes)), stop);
    } catch (cause) {
      // A transfer fails a moment before the library knows that the device has gone.
      await Promise.race([this.gone, sleep(300)]);
      if (this.closed.signal.aborted) throw new Error(unplugged, { cause });
      opening.then((socket) => (this.closed.signal.aborted ? undefined : socket.close())).catch(() => undefined);
      if (cause instanceof DOMException && cause.name === "TimeoutError") return null;
      throw new Error(`A command broke off on the phone (${String(cause)}). Reconnect it.`, { cause });
    }
  }
}

async function readAll(socket: AdbSocket, maxBytes: number): Promise<Uint8Array> {
  const [reader, chunks] = [socket.readable.getReader(), [] as Uint8Array<ArrayBuffer>[]];
  for (let size = 0; size <= maxBytes; ) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value.slice());
    size += value.length;
  }
  throw new Error(`it printed over ${maxBytes >> 20} MB`);
}
