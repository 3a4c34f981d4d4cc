// A stand-in for the Hugging Face hub, which serves one folder as SmolVLM-256M.

import { createHash } from "node:crypto";
import { createReadStream, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";

const repository = "HuggingFaceTB/SmolVLM-256M-Instruct";
const revision = "5eed".repeat(10);
const anyOrigin = { "Access-Control-Allow-Origin": "*" };

/** A folder's files as the hub lists them. */
export function listOf(folder) {
  const names = readdirSync(folder).filter((name) => statSync(path.join(folder, name)).isFile());
  return names.map((name) => {
    const content = readFileSync(path.join(folder, name));
    const oid = createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
    const entry = { type: "file", path: name, size: content.length, oid };
    if (!name.endsWith(".safetensors")) return entry;
    // A large file's own id is that of a pointer to it.
    return { ...entry, oid: "0".repeat(40), lfs: { oid: createHash("sha256").update(content).digest("hex") } };
  });
}

export class Hub {
  /** What the page has asked of any host but its own. None of it leaves the machine. */
  requests = [];
  online = true;
  /** May answer the request for the weights itself: `(response, content)`. */
  sendWeights = undefined;

  constructor(folder) {
    this.folder = folder;
    this.list = listOf(folder);
  }

  /** Like the real one, it sends the page elsewhere for a file: here to the page's server, which needs `intercept`. */
  async connect({ page, server }) {
    const isElsewhere = (url) => url.protocol.startsWith("http") && !url.href.startsWith(server.address);
    await page.context().route(isElsewhere, (route) => {
      const address = route.request().url();
      this.requests.push(address);
      const [api, files] = [`api/models/${repository}`, `${repository}/resolve/${revision}/`];
      const asked = address.replace("https://huggingface.co/", "");
      if (!this.online) return route.abort("internetdisconnected");
      if (asked === api) return route.fulfill({ headers: anyOrigin, json: { sha: revision } });
      if (asked === `${api}/tree/${revision}`) return route.fulfill({ headers: anyOrigin, json: this.list });
      if (!asked.startsWith(files)) return route.fulfill({ headers: anyOrigin, status: 404 });
      const Location = `${server.address}hub/${asked.slice(files.length)}`;
      return route.fulfill({ status: 302, headers: { ...anyOrigin, Location } });
    });
  }

  intercept = (name, response) => {
    if (!name.startsWith("hub/")) return false;
    const file = path.join(this.folder, path.basename(name));
    response.writeHead(200, { ...anyOrigin, "Content-Length": statSync(file).size });
    if (this.sendWeights && name.endsWith(".safetensors")) this.sendWeights(response, readFileSync(file));
    else createReadStream(file).pipe(response);
    return true;
  };
}
