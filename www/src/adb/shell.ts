// One command on the phone.

import type { AdbSocket, AdbTransport } from "@yume-chan/adb";
import { sleep, untilAborted } from "../waiting";
import { excerpt } from "./text";

/** For each command, since a dump may wait 10 s for a still screen. */
const limitSeconds = 30;
const mostBytes = 64 << 20;
/** How long a phone may take to be told that the page is leaving, in milliseconds. */
const farewell = 1000;
const unplugged = "The phone was unplugged, or it ended the connection.";

export interface Output {
  /** Standard output and standard error together. */
  bytes: Uint8Array<ArrayBuffer>;
  code: number;
}

export const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

export class Shell {
  readonly gone: Promise<void>;
  /** Fails the commands under way. The library would leave one that has not started yet waiting for ever. */
  private readonly connection = new AbortController();

  constructor(
    private readonly transport: AdbTransport,
    private readonly closeDevice: () => Promise<void>,
  ) {
    const end = () => this.connection.abort(new Error(unplugged));
    this.gone = transport.disconnected.then(end, end);
  }

  get serial(): string {
    return this.transport.serial;
  }

  /** Through the library, which takes a device that is closed behind its back for broken, and throws out of reach. */
  async close(): Promise<void> {
    this.connection.abort(new Error(unplugged));
    await Promise.race([this.transport.close(), sleep(farewell)]).catch(() => undefined);
    await this.closeDevice();
  }

  /**
   * Runs `command` to its end, with any exit code.
   *
   * `exec` keeps bytes as they are on every version of Android. It has no exit code, so the command prints its own,
   * which also shows that nothing was cut off. The library's `spawn` would split the line and join it again.
   */
  async run(command: string): Promise<Output> {
    const stop = AbortSignal.any([this.connection.signal, AbortSignal.timeout(1000 * limitSeconds)]);
    if (stop.aborted) throw new Error(unplugged);
    const opening = Promise.resolve(this.transport.connect(`exec:${command}; echo "#$?"`));
    try {
      return withoutMark(await untilAborted(opening.then(readAll), stop));
    } catch (cause) {
      // A transfer fails a moment before the library knows that the device has gone.
      await Promise.race([this.gone, sleep(300)]);
      opening.then((socket) => (this.connection.signal.aborted ? undefined : socket.close())).catch(() => undefined);
      throw new Error(this.explain(cause, command), { cause });
    }
  }

  /** The lines of a command that may fail. */
  async lines(command: string): Promise<string[]> {
    return textOf((await this.run(command)).bytes).split("\n").map((line) => line.trim());
  }

  /** The trimmed output of a command that must succeed. */
  async read(command: string): Promise<string> {
    const { bytes, code } = await this.run(command);
    const text = textOf(bytes);
    if (text.includes("INJECT_EVENTS")) {
      throw new Error(
        "The phone denies injected input. In its developer options turn on “USB debugging (Security settings)” or " +
          "“Disable permission monitoring”, and restart it.",
      );
    }
    if (code !== 0) throw new Error(`The phone failed at \`${excerpt(command)}\` (${code}): ${excerpt(text)}`);
    return text.trim();
  }

  private explain(cause: unknown, command: string): string {
    if (this.connection.signal.aborted) return unplugged;
    if (cause instanceof DOMException && cause.name === "TimeoutError") {
      return `The phone did not finish \`${excerpt(command)}\` in ${limitSeconds} s. Reconnect or restart it.`;
    }
    return `A command broke off on the phone (${String(cause)}). Reconnect it.`;
  }
}

async function readAll(socket: AdbSocket): Promise<Uint8Array<ArrayBuffer>> {
  const [reader, pieces] = [socket.readable.getReader(), [] as Uint8Array<ArrayBuffer>[]];
  for (let size = 0; size <= mostBytes; ) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(pieces).arrayBuffer());
    pieces.push(value.slice());
    size += value.length;
  }
  throw new Error(`it printed over ${mostBytes >> 20} MB`);
}

function withoutMark(bytes: Uint8Array<ArrayBuffer>): Output {
  const mark = bytes.lastIndexOf("#".charCodeAt(0));
  const code = /^#(\d+)\s*\n$/.exec(textOf(bytes.subarray(mark)))?.[1];
  if (code === undefined) throw new Error("its output is cut short");
  return { bytes: bytes.subarray(0, mark), code: Number(code) };
}
