// A static host that knows nothing of the page: it sends no policy, and only the types that a browser insists on.

import { once } from "node:events";
import { appendFile, cp, mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { stampRelease } from "../../../www/release.js";
import { dist } from "./environment.js";

const types = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };

export class Host {
  /** The folder behind each path, such as `/a/`. */
  sites = {};
  /** The paths that were asked for. */
  requests = [];
  /** May change a file on its way out: `(name, content)`. */
  alter = (_, content) => content;
  #server = createServer((request, response) => this.#answer(request, response));

  /** It lasts for one test. */
  static async start(test, sites) {
    const host = Object.assign(new Host(), { sites });
    await host.start();
    test.after(() => host.stop());
    return host;
  }

  async start() {
    await once(this.#server.listen(this.port ?? 0, "127.0.0.1"), "listening");
    this.port = this.#server.address().port;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  address(folder) {
    return `http://127.0.0.1:${this.port}${folder}`;
  }

  async #answer(request, response) {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    this.requests.push(pathname);
    const [folder] = Object.keys(this.sites).filter((it) => pathname.startsWith(it)).sort().reverse();
    if (!folder) return void response.writeHead(404).end();
    // As hosts with "pretty" addresses do.
    if (pathname === `${folder}index.html`) return void response.writeHead(308, { Location: folder }).end();
    const name = pathname.slice(folder.length) || "index.html";
    const content = await readFile(path.join(this.sites[folder], name)).catch(() => null);
    if (!content) return void response.writeHead(404).end();
    const [type, body] = [types[path.extname(name)], this.alter(name, content)];
    if (type) response.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip" }).end(gzipSync(body));
    else response.writeHead(200, { "Content-Type": "text/plain" }).end(body);
  }
}

/** A copy of the built site whose scripts each log `mark` as they start. `leftOut` matches files that it lacks. */
export async function releaseOf(test, mark, leftOut = /\.map$/) {
  const folder = await mkdtemp(path.join(tmpdir(), "tapwright-"));
  test.after(() => rm(folder, { recursive: true }));
  const isWanted = (file) => !leftOut.test(path.relative(dist(), file)) && !/-webgpu$/.test(file);
  await cp(dist(), folder, { recursive: true, filter: isWanted });
  const scriptsOf = (bundle) => [`${bundle}-worker.js`, `pkg/${bundle}/tapwright.js`];
  for (const script of ["main.js", ...["pruner", "phone"].flatMap(scriptsOf)]) {
    await appendFile(path.join(folder, script), `\nconsole.log("release ${mark}");`);
  }
  await stampRelease(folder);
  return folder;
}
