// The native program on a simulated phone, through an adb server of the test's own.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer as createWebServer } from "node:http";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { acts, commandOf, packetReader } from "./adb-wire.js";
import { program } from "./environment.js";
import { unpack } from "./episodes.js";

const run = promisify(execFile);
/** No USB, no search of the network, and no scan of emulators' ports. */
const seekingNothing = { ADB_USB: "0", ADB_EMU: "0", ADB_MDNS: "0", ADB_LOCAL_TRANSPORT_MAX_PORT: "5553" };

async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Plays a served model's `replies`, and gives the saved episode with the commands that acted on the phone. */
export async function driveNatively(test, sim, replies) {
  const [commands, left] = [[], [...replies]];
  const tap = createServer({ noDelay: true }, (host) => {
    const phone = connect({ port: sim.port, host: "127.0.0.1", noDelay: true });
    host.on("data", packetReader((sent) => commands.push(commandOf(sent))));
    host.pipe(phone).on("error", () => host.destroy());
    phone.pipe(host).on("error", () => phone.destroy());
  });
  const model = createWebServer(async (request, response) => {
    await once(request.resume(), "end");
    const answer = request.url.endsWith("/models")
      ? { data: [{ id: "parrot" }] }
      : { choices: [{ message: { content: left.shift() ?? "finish()" }, finish_reason: "stop" }] };
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(answer));
  });
  const folder = await mkdtemp(path.join(tmpdir(), "tapwright-"));
  test.after(() => {
    tap.close();
    model.close();
    return rm(folder, { recursive: true });
  });

  const serial = `127.0.0.1:${await portOf(tap)}`;
  const env = await startAdb(test, folder);
  await run("adb", ["connect", serial], { env });
  const [file, policy] = [path.join(folder, "episode.zip"), `openai:http://127.0.0.1:${await portOf(model)}/v1#parrot`];
  await run(program(), ["run", "Do it", "--phone", `adb:${serial}`, "--policy", policy, "--yes", "--out", file], { env });
  return { ...unpack(await readFile(file)), actions: commands.filter(Boolean).filter(acts) };
}

/** Gives the environment that leads to this server alone. */
async function startAdb(test, home) {
  const probe = createServer();
  const port = await portOf(probe);
  await once(probe.close(), "close");
  const env = { PATH: process.env.PATH, HOME: home, ANDROID_ADB_SERVER_PORT: String(port), ...seekingNothing };
  const server = spawn("adb", ["server", "nodaemon"], { env, stdio: "ignore" });
  test.after(() => server.kill());
  await once(server, "spawn");
  while (server.exitCode === null) {
    const socket = connect(port, "127.0.0.1");
    const listens = await once(socket, "connect").catch(() => sleep(20, false));
    socket.destroy();
    if (listens) return env;
  }
  throw new Error("The adb server did not start.");
}
