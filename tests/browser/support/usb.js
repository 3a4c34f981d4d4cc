// Stands in for `navigator.usb`, with one device whose endpoints lead to a simulated phone's TCP port.

import { connect } from "node:net";
import { acts, commandOf, headerSize, packet, packetReader } from "./adb-wire.js";

/** Runs in the page before its script. */
function installUsb() {
  const alternate = {
    alternateSetting: 0,
    interfaceClass: 0xff,
    interfaceSubclass: 0x42,
    interfaceProtocol: 1,
    endpoints: ["in", "out"].map((direction) => ({ direction, endpointNumber: 1, type: "bulk", packetSize: 512 })),
  };
  const configuration = { configurationValue: 1, interfaces: [{ interfaceNumber: 0, alternate, alternates: [alternate] }] };
  const cable = async (...request) => {
    const { value, error } = await window.cable(...request);
    if (error) throw new DOMException("The transfer failed.", error);
    return value;
  };
  const device = {
    serialNumber: "SIM1",
    configuration,
    configurations: [configuration],
    opened: false,
    async open() {
      this.opened = true;
    },
    async close() {
      this.opened = false;
      await cable("release");
    },
    claimInterface: () => cable("claim"),
    transferOut: (_, bytes) => cable("send", btoa(String.fromCharCode(...bytes))),
    async transferIn(_, length) {
      const bytes = Uint8Array.from(atob(await cable("receive")), (letter) => letter.charCodeAt(0));
      if (bytes.length > length) throw new DOMException("The device sent more than was asked for.", "NetworkError");
      return { status: "ok", data: new DataView(bytes.buffer) };
    },
  };
  const usb = Object.assign(new EventTarget(), {
    getDevices: async () => [device],
    async requestDevice({ filters }) {
      if (!navigator.userActivation.isActive) throw new DOMException("It needs a user's gesture.", "SecurityError");
      await cable("choose", filters);
      return device;
    },
  });
  window.unplug = () => usb.dispatchEvent(Object.assign(new Event("disconnect"), { device }));
  Object.defineProperty(Navigator.prototype, "usb", { get: () => usb });
}

/** The other end of that device. Its errors have the names that Chromium gives them. */
export class Cable {
  /** The page's packets, oldest first. */
  sent = [];
  isChosen = true;
  isHeldElsewhere = false;
  /** The plug is pulled just as a command like this is sent. */
  unplugAt = undefined;
  /** Changes each command on its way to the phone. */
  rewrite = undefined;
  #link;

  static async plug(page, phone) {
    const cable = Object.assign(new Cable(), { page, phone });
    await page.exposeFunction("cable", (name, argument) => cable[name](argument));
    await page.addInitScript(installUsb);
    return cable;
  }

  get commands() {
    return this.sent.map(commandOf).filter(Boolean);
  }

  get actions() {
    return this.commands.filter(acts);
  }

  get isClaimed() {
    return this.#link !== undefined;
  }

  async unplug() {
    this.#end("NetworkError");
    await this.page.evaluate(() => window.unplug());
  }

  choose([{ classCode, subclassCode, protocolCode }]) {
    const isListed = classCode === 0xff && subclassCode === 0x42 && protocolCode === 1;
    return isListed && this.isChosen ? {} : { error: "NotFoundError" };
  }

  claim() {
    if (this.isHeldElsewhere) return { error: "NetworkError" };
    this.release();
    const socket = connect({ port: this.phone.port, host: "127.0.0.1", noDelay: true });
    const link = (this.#link = { socket, transfers: [], wake: () => undefined });
    // Over USB a packet's header and its payload are a transfer each.
    const fromPhone = packetReader(({ whole, payload }) => {
      link.transfers.push(whole.subarray(0, headerSize), ...(payload.length > 0 ? [payload] : []));
      link.wake();
    });
    socket.on("data", fromPhone).on("error", () => undefined);
    link.fromPage = packetReader((sent) => {
      this.sent.push(sent);
      if (this.unplugAt?.test(commandOf(sent) ?? "")) void this.unplug();
      else if (this.rewrite && sent.kind === "OPEN") socket.write(packet("OPEN", sent.first, 0, this.rewrite(String(sent.payload))));
      else socket.write(sent.whole);
    });
    return {};
  }

  release() {
    this.#end("AbortError");
    return {};
  }

  send(base64) {
    if (!this.#link) return { error: "NotFoundError" };
    this.#link.fromPage(Buffer.from(base64, "base64"));
    return {};
  }

  async receive() {
    const link = this.#link ?? { error: "NotFoundError" };
    while (!link.error && link.transfers.length === 0) await new Promise((resolve) => (link.wake = resolve));
    return link.error ? { error: link.error } : { value: link.transfers.shift().toString("base64") };
  }

  #end(error) {
    const link = this.#link;
    this.#link = undefined;
    if (!link) return;
    link.error = error;
    link.socket.destroy();
    link.wake();
  }
}
