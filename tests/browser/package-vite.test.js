// The npm package in a Vite project, run in Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createInterface } from "node:readline";
import { after, before, describe, it } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { launch } from "./support/environment.js";
import { assertSameDecision, compact, openWifi, Project, settings, task } from "./support/package.js";
import { serve } from "./support/server.js";

/** Runs in a page, and in a worker. */
async function useBoth({ prune, loadNano }, { task, dump, png }) {
  const { text } = await prune(dump, { format: "compact" });
  const nano = await loadNano();
  return { text, decision: await nano.act({ task, dump, screenshot: new Uint8Array(png) }) };
}

const imports = `import { prune } from "tapwright"; import { loadNano } from "tapwright/nano";`;
const app = {
  "index.html": `<!doctype html><script type="module" src="/main.js"></script>`,
  "main.js": `${imports}
    window.inPage = (input) => (${useBoth})({ prune, loadNano }, input);
    window.inWorker = (input) => new Promise((resolve, reject) => {
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => (data instanceof Error ? reject(data) : resolve(data));
      worker.onerror = (event) => reject(new Error(event.message));
      worker.postMessage(input);
    });`,
  "worker.js": `${imports}
    onmessage = async ({ data }) => postMessage(await (${useBoth})({ prune, loadNano }, data).catch((error) => error));`,
};

// The two find a dependency's files in different ways: see `web/npm/src/assets.ts`.
for (const version of ["7", "8"]) {
  describe(`the package in Vite ${version}`, () => {
    const vite = "node_modules/vite/bin/vite.js";
    const input = { task, dump: fs.readFileSync(settings.xml, "utf8"), png: [...fs.readFileSync(settings.png)] };
    let project, browser;
    before(async () => {
      project = await Project.create(`vite-${version}`, `vite@${version}`);
      project.write(app);
      browser = await launch();
    });
    after(() => browser?.close());

    async function open(test, address) {
      const page = await browser.newPage();
      test.after(() => page.close());
      await page.goto(address, { timeout: 180_000 });
      return page;
    }

    /** Builds the app in `root` and opens it, from a sub-path and under a content security policy. */
    async function buildAndOpen(test, root, base, intercept) {
      const { stderr } = await project.node(vite, "build", root, "--base", base);
      assert.equal(stderr, "");
      const server = await serve(project.path(`${root}/dist`), intercept);
      test.after(() => server.close());
      return open(test, server.address);
    }

    async function assertWorks(page) {
      for (const place of ["inPage", "inWorker"]) {
        const { text, decision } = await page.evaluate(`${place}(${JSON.stringify(input)})`);
        assert.equal(text, compact);
        assertSameDecision(decision, openWifi);
      }
    }

    it("works built, in the page and in a worker, also after a failed download", async (t) => {
      const failures = [
        [/cannot load .*pruner.*\.wasm: the server answered HTTP 404/, (response) => response.writeHead(404).end()],
        [
          /cannot load .*: the server sent a web page/,
          (response) => response.setHeader("Content-Type", "text/html").end(),
        ],
      ];
      let fail;
      const page = await buildAndOpen(t, ".", "./", (file, response) => file.endsWith(".wasm") && fail?.(response));
      for (const [message, answer] of failures) {
        fail = answer;
        await assert.rejects(page.evaluate(`inPage(${JSON.stringify(input)})`), message);
      }
      fail = undefined;
      await assertWorks(page);
    });

    it("works on the dev server, in the page and in a worker", async (t) => {
      const flags = ["--host", "127.0.0.1", "--port", "0", "--base", "/some/folder/"];
      const server = spawn(process.execPath, [vite, ...flags], {
        cwd: project.folder,
        stdio: ["pipe", "pipe", "inherit"],
      });
      const stopped = once(server, "exit");
      t.after(() => (server.kill(), stopped));
      let address;
      for await (const line of createInterface(server.stdout)) {
        address = stripVTControlCharacters(line).match(/http:\S+/)?.[0];
        if (address) break;
      }
      await assertWorks(await open(t, address));
      assert.ok(fs.existsSync(project.path("node_modules/.vite/deps/tapwright.js")), "Vite did not pre-bundle it");
    });

    it("builds the README's example without the model", async (t) => {
      project.write({
        "example/index.html": `${app["index.html"]}<input type="file"><pre></pre>`,
        "example/main.js": project.examples().bundler,
      });
      const page = await buildAndOpen(t, "example", "/some/folder/");
      await page.locator("input").setInputFiles(settings.xml);
      assert.equal(await page.locator("pre:not(:empty)").textContent(), compact);
      const built = fs.readdirSync(project.path("example/dist/assets")).map((name) => name.replace(/-.*\./, "."));
      assert.deepEqual(built, ["index.js", "pruner.wasm"]);
    });
  });
}
