import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { playNatively, templates } from "./support/episodes.js";
import { useBrowser } from "./support/inspector.js";
import { hurry, Phone, skippablePauses } from "./support/phone.js";

const isOfModel = (name) => /(^|\s)(model\/|pkg\/nano)/.test(name);

/** Holds back the files that match, after the first half of each, until `release` is called. */
function holding(pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const intercept = (name, response, content) => {
    if (!pattern.test(name)) return false;
    response.writeHead(200, { "Content-Length": content.length }).write(content.subarray(0, content.length >> 1));
    return released.then(() => response.end(content.subarray(content.length >> 1)));
  };
  return { intercept, release };
}

describe("the phone's opening episode", () => {
  const openPage = useBrowser();
  const open = async (t, options) => new Phone(await openPage(t, { saveData: false, hash: "#phone", ...options }));

  /** The first task has started with the expert, and nothing plays or is downloaded for `nano`. */
  async function assertWaits(phone) {
    await phone.startedOn("contacts.add");
    assert.equal(await phone.policy.inputValue(), "expert");
    assert.ok(await phone.button("Run").isVisible());
    assert.deepEqual(phone.server.requests.filter(isOfModel), []);
  }

  it("shows the phone within its 3 MB, then the model's download, and is solved by nano untouched", async (t) => {
    const [weights, fetched] = [holding(/weights/), []];
    const intercept = (name, response, content) => {
      fetched.push({ name, content });
      return weights.intercept(name, response, content);
    };
    const phone = await open(t, { init: hurry, intercept, serviceWorkers: "allow" });
    await phone.region("Policy").getByText(/Downloading the model: .* of /).waitFor();
    assert.ok((await phone.screen.isVisible()) && (await phone.region("Policy").getByRole("progressbar").isVisible()));
    const beforeModel = fetched.slice(0, fetched.findIndex(({ name }) => isOfModel(name)));
    const total = beforeModel.reduce((sum, { content }) => sum + gzipSync(content).length, 0);
    t.diagnostic(`${total} bytes before the model`);
    assert.ok(beforeModel.some(({ name }) => /^pkg\/phone.*wasm$/.test(name)) && total <= 3e6, `${total} bytes`);
    assert.ok(!fetched.some(({ name }) => name === "release.json"), "the offline copy competes with the model");

    weights.release();
    assert.equal(await phone.ended(), "Success · reward 1");
    assert.equal(await phone.rows.filter({ hasText: "nano" }).count(), await phone.stepCount());
    assert.ok(await phone.page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))));
    await phone.page.getByText("Works offline").waitFor();
  });

  it("never begins after a key, and keeps what was typed while the phone loaded", async (t) => {
    const { intercept, release } = holding(/^pkg\/phone.*wasm$/);
    const phone = await open(t, { intercept });
    await phone.instruction.pressSequentially("turn off");
    release();
    await assertWaits(phone);
    await phone.page.keyboard.type(" wifi");
    await phone.keys("Enter");
    assert.equal(await phone.template.inputValue(), "settings.switch");
  });

  it("stops at a touch while the model loads, and keeps the user's step", async (t) => {
    const { intercept, release } = holding(/weights/);
    const phone = await open(t, { init: hurry, intercept, hash: "" });
    await phone.page.getByRole("link", { name: "Simulated phone" }).dblclick({ delay: 30 });
    await phone.region("Policy").getByText("Downloading the model").waitFor();
    await phone.press("Wait");
    release();
    await phone.region("Policy").getByText("Ran on").waitFor();
    assert.ok(await phone.button("Run").isVisible());
    assert.match((await phone.rows.allTextContents()).join(), /^1 Wait\s+user,\s*Now/);
  });

  for (const [cause, interrupt] of Object.entries({
    "a click anywhere": (phone) => phone.page.getByRole("heading", { name: "Steps" }).click(),
    "Pause, which does not turn into Run": (phone) => phone.button("Pause").click({ delay: 50 }),
  })) {
    it(`stops playing at ${cause}`, async (t) => {
      const phone = await open(t, { init: skippablePauses });
      await phone.reply.waitFor();
      await phone.rows.nth(1).waitFor();
      await interrupt(phone);
      await phone.settled();
      const steps = await phone.stepCount();
      await phone.skipPauses();
      await phone.reply.waitFor();
      assert.ok(await phone.button("Run").isVisible());
      assert.deepEqual([await phone.stepCount(), await phone.verdict.textContent()], [steps, ""]);
    });
  }

  it("is not played for an address with a task, or for a dropped file", async (t) => {
    await assertWaits(await open(t, { hash: "#phone?task=contacts.add" }));

    const phone = await open(t, { hash: "" });
    const bytes = [...playNatively("launcher.home", 0).buffer];
    await phone.page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(content)], "episode.zip"));
      document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }, bytes);
    await phone.press("Back to the phone");
    await assertWaits(phone);
  });

  it("waits for a click with Save-Data or reduced motion", async (t) => {
    await assertWaits(await open(t, { saveData: true }));
    const phone = await open(t, { init: hurry, reducedMotion: "reduce" });
    await assertWaits(phone);
    await phone.press("Watch nano play");
    assert.equal(await phone.ended(), "Success · reward 1");
    assert.equal((await phone.save()).index.played_by, "nano");
  });

  it("comes with tasks to try, which are scored, and of no app that is held out", async (t) => {
    const phone = await open(t, { init: hurry, saveData: true });
    await phone.reply.waitFor();
    const [buttons, languages] = [phone.page.getByRole("group", { name: "Tasks to try" }).getByRole("button"), []];
    const trained = ["instance", "described"].flatMap((split) => templates("--split", split)).map(({ name }) => name);
    for (const button of await buttons.all()) {
      await button.click();
      await button.and(phone.page.getByRole("button", { pressed: true })).waitFor();
      assert.equal(await phone.ended(), "Success · reward 1");
      assert.ok(trained.includes(await phone.template.inputValue()));
      languages.push(await phone.language.inputValue());
    }
    assert.equal(languages.join(), "en,en,en,zh,zh,zh");
  });
});
