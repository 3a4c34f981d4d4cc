// A phone of `tapwright sim serve`, and the test's own way into its shell.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { packet, packetReader } from "./adb-wire.js";
import { program } from "./environment.js";

export class SimPhone {
  /** It lasts for one test. */
  static async start(test, ...flags) {
    const args = ["sim", "serve", "--adb-port", "0", "--picture-side", "640", ...flags];
    const server = spawn(program(), args, { stdio: ["ignore", "pipe", "ignore"] });
    test.after(() => server.kill());
    const [address] = await once(server.stdout, "data");
    return Object.assign(new SimPhone(), { port: Number(String(address).split(":")[1]) });
  }

  /** What a command prints. */
  async shell(line) {
    const [socket, output] = [connect(this.port, "127.0.0.1"), []];
    socket.write(packet("CNXN", 0x01000001, 1 << 20, "host::"));
    const answer = ({ kind, first, payload }) => {
      if (kind === "CNXN") socket.write(packet("OPEN", 1, 0, `exec:${line}`));
      if (kind === "WRTE") socket.write(packet("OKAY", 1, first), () => undefined);
      if (kind === "WRTE") output.push(payload);
      if (kind === "CLSE") socket.destroy();
    };
    // Some faults cut every connection.
    await new Promise((resolve) => socket.on("data", packetReader(answer)).on("error", resolve).on("close", resolve));
    return Buffer.concat(output).toString().trim();
  }

  /** Its dump now. The `sleep 0` keeps the simulator from taking a late look for a Wait. */
  dump() {
    return this.shell("sleep 0; uiautomator dump /sdcard/d.xml >/dev/null; cat /sdcard/d.xml; sleep 0");
  }

  keyboards() {
    return this.shell("settings get secure default_input_method; ime list -s");
  }
}
