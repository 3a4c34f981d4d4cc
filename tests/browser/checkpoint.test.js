import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { assertAccessible } from "./support/axe.js";
import { sample, tapwright } from "./support/environment.js";
import { useBrowser } from "./support/inspector.js";
import { Models } from "./support/models.js";
import { Phone } from "./support/phone.js";

const task = "open the Wi-Fi settings";

describe("a checkpoint of a training run", () => {
  const open = useBrowser();
  const folder = mkdtempSync(path.join(tmpdir(), "tapwright-"));
  const run = path.join(folder, "run");
  const model = (inspector, name) => inspector.policy.getByText(`Model: ${name}`, { exact: true }).waitFor();

  // So high a rate makes the weights far worse than the shipped ones, and so tells them apart.
  const settings = ["tasks.episodes_per_template=2", "sft.epochs=1", "sft.learning_rate=0.05", "run.validation_episodes=1"];
  before(() => tapwright("train", "sft", "--config", "smoke", "--out", run, ...settings.flatMap((it) => ["--set", it])));
  after(() => rmSync(folder, { recursive: true }));

  async function check(inspector, policy) {
    const screen = ["--dump", sample("settings.xml"), "--screenshot", sample("settings.png")];
    const { choices } = JSON.parse(tapwright("act", ...screen, "--task", task, "--policy", policy, "--json"));
    await inspector.runPolicy(task);
    const share = Number.parseFloat(await inspector.policy.locator(".probability").first().textContent());
    assert.ok(Math.abs(share - 100 * choices[0].probability) < 1, `${share} is not ${choices[0].probability}`);
    return share;
  }

  it("answers as it does natively, until the shipped one is chosen again", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.drop(path.join(run, "weights.safetensors"));
    await model(inspector, "weights.safetensors");
    const own = await check(inspector, run);
    await assertAccessible(inspector.page);

    await inspector.policy.getByRole("button", { name: "Use shipped" }).click();
    assert.ok(Math.abs((await check(inspector, "nano")) - own) > 5);
  });

  it("is taken from a run's whole folder, and then plays the simulated phone", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.drop(run);
    await model(inspector, "run/weights.safetensors");
    await check(inspector, run);
    await inspector.page.getByRole("link", { name: "Simulated phone" }).click();
    assert.equal(await inspector.page.getByRole("combobox", { name: "Policy" }).inputValue(), "model");
  });

  it("is named after its folder, and by when it was saved", async (t) => {
    const inspector = await (await open(t, { locale: "en-GB", timezoneId: "UTC" })).ready();
    for (const [name, day] of [["first/sft", "03"], ["second/sft", "04"]]) {
      const weights = path.join(folder, name, "weights.safetensors");
      cpSync(path.join(run, "weights.safetensors"), weights);
      utimesSync(weights, 0, new Date(`2026-02-${day}T10:00:00Z`));
      await inspector.drop(path.dirname(weights));
      await inspector.policy.getByText(`Saved ${day}/02/2026, 10:00:00`).waitFor();
      await model(inspector, "sft/weights.safetensors");
    }
  });

  it("is refused if half of it is zeros, with a notice that goes at the next step in either view", async (t) => {
    const inspector = await (await open(t)).ready();
    const [models, phone] = [new Models(inspector), new Phone(inspector)];
    const buffer = readFileSync(path.join(run, "weights.safetensors"));
    const file = { name: "weights.safetensors", mimeType: "", buffer: buffer.fill(0, buffer.length >> 1) };
    const show = (name) => inspector.page.getByRole("link", { name }).click();
    for (const goOn of [() => show("Inspector").then(() => inspector.runPolicy(task)), () => phone.press("Step")]) {
      await show("Simulated phone");
      // The phone starts a moment after the click, and its first reply moves the buttons.
      await phone.reply.waitFor();
      await phone.settled();
      await models.pick("Choose files", file);
      await models.refused(/damaged/);
      await goOn();
      assert.equal(await inspector.page.locator(".model .notice").count(), 0);
      await model(inspector, "nano");
    }
  });

  it("is refused with the cause if it is no model, and the one in use stays", async (t) => {
    const inspector = await (await open(t)).ready();
    const notice = (text) => inspector.policy.getByRole("alert").filter({ hasText: text }).waitFor();
    await inspector.drop(path.join(run, "resume.safetensors"));
    await notice("Drop a run's weights.safetensors");

    const buffer = readFileSync(path.join(run, "weights.safetensors")).subarray(0, 100_000);
    const file = { name: "<b>cut</b>.safetensors", mimeType: "application/octet-stream", buffer };
    await new Models(inspector).pick("Choose files", file);
    await notice("the weights file is damaged");
    await model(inspector, "nano");
    await check(inspector, "nano");
  });
});
