// Serves the built page as a strict static host would: under a sub-path, with its content security policy on every file.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";

const prefix = "/some/folder/";
/** As a header it also binds the workers, which the page's own tag does not. */
const page = await readFile(new URL("../../../www/public/index.html", import.meta.url), "utf8");
const [, policy] = /"Content-Security-Policy"\s+content="([^"]+)"/.exec(page);
const types = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * `intercept(file, response, content)` may answer a request itself, and then returns true.
 * `requests` lists what was asked for, the workers' requests included.
 */
export async function serve(folder, intercept = () => false) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, "http://127.0.0.1");
    const file = pathname.startsWith(prefix) ? pathname.slice(prefix.length) || "index.html" : null;
    requests.push(`${request.method} ${file ?? pathname}${search}`);
    const content = file && (await readFile(path.join(folder, file)).catch(() => null));
    if (file && intercept(file, response, content)) return;
    if (!content) return void response.writeHead(404).end();
    response.writeHead(200, {
      "Content-Type": types[path.extname(file)] ?? "application/octet-stream",
      "Content-Length": content.length,
      "Content-Security-Policy": policy,
    });
    response.end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}${prefix}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Answers as `cargo xtask serve` does for a bundle that it is still building. */
export function stillBuilding(response) {
  response.writeHead(503, { "Retry-After": "1" }).end();
  return true;
}
