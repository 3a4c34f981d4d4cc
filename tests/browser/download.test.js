import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import { assertAccessible } from "./support/axe.js";
import { Hub } from "./support/hub.js";
import { useBrowser } from "./support/inspector.js";
import { actNatively, assertActsAs, Models, task, tinyAdapter, tinyModel } from "./support/models.js";
import { recordSteps } from "./support/steps.js";

const name = "SmolVLM-256M";

describe("a model from the hub", () => {
  const openPage = useBrowser();
  let native;
  before(() => (native = actNatively(tinyModel)));

  async function open(t) {
    const hub = new Hub(tinyModel);
    const inspector = await openPage(t, { init: recordSteps, intercept: hub.intercept });
    await hub.connect(inspector);
    return { hub, inspector: await inspector.ready(), models: new Models(inspector) };
  }

  async function download(models) {
    await models.choose("Download");
    await models.inUse(name);
  }

  async function assertNanoWorks(inspector) {
    await inspector.startPolicy(task);
    await inspector.action.locator(".headline").filter({ hasText: "Wi-Fi" }).waitFor();
    await inspector.policy.getByText("Model: nano").waitFor();
  }

  it("states its size first, answers as it does natively, loads again offline, and can be removed", async (t) => {
    const { hub, inspector, models } = await open(t);
    await models.openDialog();
    assert.match(await models.dialog.innerText(), /about 517 MB, from huggingface\.co/);
    assert.deepEqual(hub.requests, []);
    await models.download.click();
    await models.inUse(name);
    await assertActsAs(inspector, native);

    [hub.online, hub.requests] = [false, []];
    await inspector.page.reload();
    await models.choose(`Use ${name}`);
    await models.inUse(name);
    await assertActsAs(inspector, native);
    assert.deepEqual(hub.requests, []);

    await models.choose("Remove download");
    await models.download.waitFor();
    assert.deepEqual(await models.stored(), []);
    await models.download.click();
    await models.refused(/hub could not be reached/);
    await assertNanoWorks(inspector);
  });

  it("asks again if the hub lists more than was stated", async (t) => {
    const { hub, models } = await open(t);
    hub.list.find(({ lfs }) => lfs).size = 899e6;
    await models.choose("Download");
    await models.dialog.getByRole("button", { name: "Download 900 MB" }).waitFor();
    assert.ok(!hub.requests.some((address) => address.includes("resolve")));
  });

  it("shows its progress, and keeps nothing of a download that is cancelled, breaks off or is wrong", async (t) => {
    const { hub, inspector, models } = await open(t);
    const sendHalf = () =>
      new Promise((resolve) => {
        hub.sendWeights = (response, content) =>
          response.write(content.subarray(0, content.length / 2), () => resolve(response));
      });

    let [stalled] = await Promise.all([sendHalf(), models.choose("Download")]);
    await models.panel.getByText(/Downloading SmolVLM-256M: .+ of /).waitFor();
    const share = await models.panel.getByRole("progressbar").evaluate((bar) => bar.position);
    assert.ok(share > 0 && share < 1, `progress is ${share}`);
    await assertAccessible(inspector.page);
    await assertNanoWorks(inspector);
    await Promise.all([new Promise((resolve) => stalled.on("close", resolve)), models.cancel.click()]);
    while ((await inspector.page.evaluate(() => caches.keys())).length > 0) await inspector.page.waitForTimeout(50);
    await models.inUse("nano");

    [stalled] = await Promise.all([sendHalf(), models.choose("Download")]);
    stalled.destroy();
    await models.refused(/broke off|could not be reached/);
    assert.deepEqual(await models.stored(), []);

    hub.sendWeights = (response, content) => response.end(content.fill(0, content.length - 64));
    await models.choose("Download");
    await models.refused(/model\.safetensors does not match its hash/);
    assert.deepEqual(await models.stored(), []);
  });

  it("is checked at each load, and removed if it is damaged", async (t) => {
    const { inspector, models } = await open(t);
    const damage = async (file) => {
      const address = (await models.stored()).find((each) => each.endsWith(`/${file}`));
      await inspector.page.evaluate(async (key) => {
        const cache = await caches.open((await caches.keys())[0]);
        const bytes = await (await cache.match(key)).bytes();
        bytes[bytes.length - 1] ^= 1;
        await cache.put(key, new Response(bytes));
      }, address);
    };
    for (const [file, cause] of [
      ["model.safetensors", /damaged: model\.safetensors does not match its hash\. It was removed/],
      ["tokenizer.json", /damaged: tokenizer\.json does not match its hash/],
      ["files.json", /damaged: its files cannot be read/],
    ]) {
      await download(models);
      await damage(file);
      await models.choose(`Use ${name}`);
      await models.refused(cause);
      assert.deepEqual(await models.stored(), []);
    }
    await assertNanoWorks(inspector);
  });

  it("says when storage is full or missing, and leaves the page working", async (t) => {
    const { hub, inspector, models } = await open(t);
    const { page } = inspector;
    const session = await page.context().newCDPSession(page);
    const quotaSize = hub.list.find(({ lfs }) => lfs).size / 2;
    await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(page.url()).origin, quotaSize });

    // Found out only by writing, and then beforehand.
    for (const quota of [1e12, quotaSize]) {
      await page.evaluate((told) => void (navigator.storage.estimate = async () => ({ quota: told, usage: 0 })), quota);
      hub.requests = [];
      await models.choose("Download");
      await models.refused(/storage is full/);
      assert.deepEqual(await models.stored(), []);
      assert.equal(hub.requests.join().includes("resolve"), quota > quotaSize);
    }

    // As on a page that is served without HTTPS.
    await page.evaluate(() => delete window.caches);
    await models.choose("Download");
    await models.refused(/has no storage/);
    await assertNanoWorks(inspector);
  });

  it("goes on when an adapter is dropped meanwhile, and then takes that", async (t) => {
    const { hub, inspector, models } = await open(t);
    const asked = new Promise((resolve) => (hub.sendWeights = (...sending) => resolve(sending)));
    await models.choose("Download");
    const [response, content] = await asked;
    await inspector.drop(tinyAdapter);
    await models.panel.getByText("will be opened once this model has loaded").waitFor();
    response.end(content);
    await models.inUse(`${name} with smolvlm-adapter`);
  });

  it("goes on through a damaged file, a second press and a second tab, and is fetched once", async (t) => {
    const { hub, inspector, models } = await open(t);
    const asked = new Promise((resolve) => (hub.sendWeights = (...sending) => resolve(sending)));
    await models.choose("Download");
    const [response, content] = await asked;
    const isDownloading = () => models.panel.getByText(/^Downloading SmolVLM/).waitFor();

    await models.pick("Choose files", { name: "cut.safetensors", mimeType: "", buffer: content.subarray(0, 100) });
    await models.panel.getByRole("alert").filter({ hasText: "could not be loaded" }).waitFor();
    await isDownloading();
    await models.choose("Download");
    await isDownloading();

    const tab = await inspector.page.context().newPage();
    await tab.goto(inspector.page.url());
    const other = new Models({ page: tab });
    await other.choose("Download");
    await other.panel.getByText("another tab").waitFor();

    response.end(content);
    for (const each of [models, other]) await each.inUse(name);
    assert.equal(hub.requests.filter((address) => address.endsWith("model.safetensors")).length, 1);
  });

  it("is stored for later if another model is chosen meanwhile", async (t) => {
    const { hub, inspector, models } = await open(t);
    const asked = new Promise((resolve) => (hub.sendWeights = (...sending) => resolve(sending)));
    await models.choose("Download");
    const [response, content] = await asked;
    await inspector.drop(tinyModel);
    await models.inUse("smolvlm");
    response.end(content);
    await models.cancel.waitFor({ state: "hidden" });
    await models.inUse("smolvlm");
    await models.choose(`Use ${name}`);
    await models.inUse(name);
  });

  it("is offered for an adapter that comes alone", async (t) => {
    const { hub, inspector, models } = await open(t);
    await inspector.drop(tinyAdapter);
    await models.dialog.getByText("An adapter needs the model that it was trained on").waitFor();
    assert.deepEqual(hub.requests, []);
    await models.download.click();
    await models.inUse(`${name} with smolvlm-adapter`);
    await assertActsAs(inspector, actNatively(tinyModel, "--adapter", tinyAdapter));
  });
});
