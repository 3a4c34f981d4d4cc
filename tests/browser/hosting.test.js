import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAccessible } from "./support/axe.js";
import { dist, launch } from "./support/environment.js";
import { playNatively } from "./support/episodes.js";
import { Host, releaseOf } from "./support/host.js";
import { Hub } from "./support/hub.js";
import { Inspector, savingData, useBrowser } from "./support/inspector.js";
import { Models, task, tinyModel } from "./support/models.js";
import { hurry, Phone } from "./support/phone.js";

const stored = (page) => page.getByText("Works offline").waitFor();
/** The page tells only the console that it has no copy. */
async function notStored(page) {
  const says = (message) => message.text().includes("not stored for offline");
  const next = page.waitForEvent("console", says);
  next.catch(() => undefined);
  if (!(await page.consoleMessages()).some(says)) await next;
}
const cacheNames = (page) => page.evaluate(() => caches.keys());

async function assertWorks(inspector) {
  await inspector.ready();
  await inspector.runPolicy(task);
  assert.match(await inspector.action.innerText(), /Wi-Fi/);
  await assertPhoneWorks(inspector);
}

async function assertPhoneWorks(inspector) {
  await inspector.page.getByRole("link", { name: "Simulated phone" }).click();
  const phone = new Phone(inspector);
  await phone.reply.or(phone.alert).first().waitFor();
  assert.deepEqual(await phone.alert.allTextContents(), []);
}

describe("on a plain static host", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());

  /** A browser profile. The returned function opens a tab, whose `releases` are those of the scripts that it ran. */
  async function visitor(t, inits = [hurry]) {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
    context.setDefaultTimeout(60_000);
    for (const init of [savingData, ...inits]) await context.addInitScript(init);
    t.after(() => context.close());
    return async (address) => {
      const tab = Object.assign(new Inspector(await context.newPage()), { releases: new Set() });
      tab.page.on("console", (message) => /^release /.test(message.text()) && tab.releases.add(message.text().slice(8)));
      await tab.page.goto(address);
      return tab;
    };
  }

  it("brings its own policy, which stops inline scripts, eval and other hosts", async (t) => {
    const [host, other] = [await Host.start(t, { "/": dist() }), await Host.start(t, {})];
    host.alter = (name, content) => (name === "main.js" ? `${content}\ntry { eval("window.ran = 1"); } catch {}` : content);
    const { page } = await (await (await visitor(t))(host.address("/"))).ready();
    const outcome = await page.evaluate(async (elsewhere) => {
      document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = 2" }));
      document.body.setAttribute("style", "opacity: 0");
      await fetch(elsewhere, { mode: "no-cors" }).catch(() => undefined);
      return [window.ran, getComputedStyle(document.body).opacity];
    }, other.address("/"));
    assert.deepEqual([outcome, other.requests], [[undefined, "1"], []]);
  });

  it("prunes, plays and runs nano after one visit, with the host gone", async (t) => {
    const host = await Host.start(t, { "/a%20b/": dist() });
    const visit = await visitor(t, []);
    const first = await (await visit(host.address("/a%20b/"))).ready();
    assert.deepEqual(host.requests.filter((name) => /model|nano|phone|adb|release/.test(name)), []);
    await stored(first.page);
    assert.deepEqual(host.requests.filter((name) => /webgpu|vlm|fonts|\.map/.test(name)), []);
    await assertAccessible(first.page);

    host.stop();
    await assertPhoneWorks(first);
    const second = await visit(host.address("/a%20b/index.html?from=bookmark"));
    await assertWorks(second);
    assert.deepEqual([...first.faults, ...second.faults], []);
  });

  it("keeps the font for Chinese once it was needed, also through a new release", async (t) => {
    const [one, two] = [await releaseOf(t, "one", /vlm/), await releaseOf(t, "two", /vlm/)];
    const [host, visit] = [await Host.start(t, { "/": one }), await visitor(t)];
    const chinese = "/#phone?task=brightwire.setting_switch&seed=1&language=zh";
    const first = await visit(host.address(chinese));
    await stored(first.page);
    await first.page.close();

    [host.sites["/"], host.requests] = [two, []];
    const second = await visit(host.address("/"));
    await stored(second.page);
    await second.page.close();
    assert.deepEqual(host.requests.filter((name) => /fonts/.test(name)), []);

    host.stop();
    const offline = await visit(host.address(chinese));
    const phone = new Phone(offline);
    await phone.reply.waitFor();
    assert.deepEqual([...offline.releases], ["two"]);
    const { files } = playNatively("brightwire.setting_switch", 1, "noop", "--language", "zh");
    assert.ok(await phone.shows(files["000.png"]));
  });

  it("tries its copy again after the host was gone in the first seconds", async (t) => {
    const host = await Host.start(t, { "/": dist() });
    const visit = await visitor(t, []);
    const first = await (await visit(host.address("/"))).ready();
    host.stop();
    await notStored(first.page);
    await host.start();
    await stored(first.page);
    host.stop();
    await first.page.reload();
    await assertWorks(first);
  });

  it("shows a new release at once, leaves an open tab on its own, and then removes the old one", async (t) => {
    const [one, two] = [await releaseOf(t, "one"), await releaseOf(t, "two", /vlm/)];
    const [host, visit] = [await Host.start(t, { "/": one }), await visitor(t)];
    const old = await visit(host.address("/"));
    await stored(old.page);

    [host.sites["/"], host.requests] = [two, []];
    const fresh = await visit(host.address("/"));
    await stored(fresh.page);
    assert.deepEqual(host.requests.filter((name) => /safetensors|wasm/.test(name)), []);
    for (const tab of [old, fresh]) await assertPhoneWorks(tab);
    assert.deepEqual([[...old.releases], [...fresh.releases]], [["one"], ["two"]]);

    // A file that the old release had not stored.
    host.sites["/"] = dist();
    host.alter = (name, content) => (name === "pkg/vlm-cpu/tapwright.js" ? `${content}// of another build` : content);
    const models = new Models(old);
    await old.drop(tinyModel);
    await models.panel.getByText("replaced by a newer release. Reload the page.").waitFor();

    await old.page.close();
    host.stop();
    const offline = await (await visit(host.address("/"))).ready();
    await stored(offline.page);
    assert.deepEqual([...offline.releases], ["two"]);
    assert.equal((await cacheNames(offline.page)).length, 1);
  });

  it("refuses the old files of a half uploaded release, and falls back on the whole one", async (t) => {
    const [one, two] = [await releaseOf(t, "one", /vlm/), await releaseOf(t, "two", /vlm/)];
    const [host, visit] = [await Host.start(t, { "/": one }), await visitor(t)];
    const first = await visit(host.address("/"));
    await stored(first.page);
    await first.page.close();

    host.sites["/"] = two;
    const isLate = (name) => name === "pkg/phone/tapwright.js";
    host.alter = (name, content) => (isLate(name) ? String(content).replace("release two", "release one") : content);
    const second = await visit(host.address("/"));
    await notStored(second.page);
    await second.page.getByRole("link", { name: "Simulated phone" }).click();
    assert.match(await second.page.getByRole("alert").innerText(), /Reload the page/);
    assert.deepEqual([...second.releases], ["two"]);

    host.stop();
    const third = await visit(host.address("/"));
    await assertPhoneWorks(third);
    assert.deepEqual([...third.releases], ["one"]);
  });

  it("stays with the whole release while the host has a new page with an old script or an old list", async (t) => {
    const [one, two] = [await releaseOf(t, "one", /vlm/), await releaseOf(t, "two", /vlm/)];
    const [host, visit] = [await Host.start(t, { "/": one }), await visitor(t)];
    await stored((await visit(host.address("/"))).page);

    host.sites["/"] = two;
    for (const [late, shown] of [["main.js", "one"], ["release.json", "one"], ["icon.svg", "two"]]) {
      const old = await readFile(`${one}/${late}`);
      host.alter = (name, content) => (name === late ? old : content);
      assert.deepEqual([...(await (await visit(host.address("/"))).ready()).releases], [shown], late);
    }
  });

  it("says that it needs a server when it is opened as a file", async (t) => {
    const [host, visit] = [await Host.start(t, { "/": dist() }), await visitor(t)];
    const notice = ({ page }) => page.getByText("does not run from a file");
    await notice(await visit(pathToFileURL(`${dist()}/index.html`).href)).waitFor();
    assert.equal(await notice(await (await visit(host.address("/"))).ready()).count(), 0);
  });

  it("keeps two copies apart, even one inside the other's folder", async (t) => {
    const sites = { "/": await releaseOf(t, "outer", /vlm/), "/inner/": await releaseOf(t, "inner", /vlm/) };
    const [host, visit] = [await Host.start(t, sites), await visitor(t)];
    for (const folder of ["/", "/inner/", "/"]) {
      const { page } = await visit(host.address(folder));
      await stored(page);
      await page.close();
    }
    host.stop();
    for (const [folder, release] of [["/", "outer"], ["/inner/", "inner"]]) {
      const tab = await (await visit(host.address(folder))).ready();
      assert.deepEqual([...tab.releases], [release]);
    }
  });

  it("shows the page of `cargo xtask serve`, which is built before its model, and one that its host alters", async (t) => {
    const [host, visit] = [await Host.start(t, { "/": dist() }), await visitor(t)];
    await stored((await visit(host.address("/"))).page);
    host.sites["/"] = await releaseOf(t, "edited", /model|nano|vlm/);
    const edited = await visit(host.address("/"));
    await notStored(edited.page);
    assert.deepEqual([...edited.releases], ["edited"]);
    host.sites["/"] = dist();
    await edited.runPolicy(task);

    host.sites["/"] = await releaseOf(t, "two", /vlm/);
    host.alter = (name, content) => (name.endsWith(".js") ? `${content}\n// minified by the host` : content);
    await (await visit(host.address("/"))).page.close();
    const again = await (await visit(host.address("/"))).ready();
    await notStored(again.page);
  });
});

describe("with the policy as a header on every file", () => {
  const open = useBrowser();

  it("downloads a model from the hub past the service worker, and runs it with both hosts gone", async (t) => {
    const hub = new Hub(tinyModel);
    const inspector = await open(t, { serviceWorkers: "allow", init: hurry, intercept: hub.intercept });
    const [models, { page }] = [new Models(inspector), inspector];
    await stored(page);
    await hub.connect(inspector);
    await models.choose("Download");
    await models.inUse("SmolVLM-256M");

    hub.online = false;
    inspector.server.close();
    await page.reload();
    await models.choose("Use SmolVLM-256M");
    await models.inUse("SmolVLM-256M");
    await inspector.runPolicy(task);
  });
});
