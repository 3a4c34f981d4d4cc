import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { assertAccessible, assertFits } from "./support/axe.js";
import { button, screenOf } from "./support/dumps.js";
import { listOf } from "./support/hub.js";
import { useBrowser } from "./support/inspector.js";
import { actNatively, assertActsAs, Halt, Models, task, tinyAdapter, tinyModel, withTinyModel } from "./support/models.js";
import { Phone } from "./support/phone.js";
import { recordSteps } from "./support/steps.js";

const scratch = mkdtempSync(path.join(tmpdir(), "tapwright-"));
after(() => rmSync(scratch, { recursive: true }));

let native;
before(() => (native = actNatively(tinyModel)));

const modelWorkers = (page) => page.workers().filter((worker) => worker.url().includes("policy-worker.js"));

function copyOf(folder, name) {
  const copy = path.join(scratch, name);
  cpSync(folder, copy, { recursive: true });
  return copy;
}

/** The tiny model as the hub's clients keep it. */
function cacheFolder() {
  const root = path.join(scratch, "models--someone--Tiny");
  const snapshot = path.join(root, "snapshots", "5eed".repeat(10));
  mkdirSync(snapshot, { recursive: true });
  for (const { path: name, oid, lfs } of listOf(tinyModel)) {
    const blob = path.join(root, "blobs", lfs?.oid ?? oid);
    cpSync(path.join(tinyModel, name), blob);
    symlinkSync(path.relative(snapshot, blob), path.join(snapshot, name));
  }
  return { root, snapshot };
}

describe("a pretrained model from the user's files", () => {
  const open = useBrowser();

  it("answers as it does natively, alone and with the adapter of a run", async (t) => {
    const { inspector, models } = await withTinyModel(open(t, { init: recordSteps }));
    await assertActsAs(inspector, native);
    assert.match(await inspector.status.innerText(), /^Ran on wasm SIMD .*: the first token after .*, then .* a second/);

    const run = copyOf(tinyAdapter, "<b>run");
    mkdirSync(path.join(run, "a-checkpoint"));
    for (const file of ["resume.safetensors", "a-checkpoint/adapter_model.safetensors", "a-checkpoint/model.safetensors"]) {
      writeFileSync(path.join(run, file), "not for the page");
    }
    await models.pick("Choose a folder", run);
    await models.inUse("smolvlm with <b>run");
    const adapted = actNatively(tinyModel, "--adapter", tinyAdapter);
    assert.ok(Math.abs(adapted.log_probability - native.log_probability) > 0.1, "the adapter changes nothing");
    await assertActsAs(inspector, adapted);
  });

  it("takes a model's folder and its adapter's in one drop, but not two models", async (t) => {
    const inspector = await (await open(t, { init: recordSteps })).ready();
    const models = new Models(inspector);
    await inspector.drop(tinyAdapter, tinyModel);
    await models.inUse("smolvlm with smolvlm-adapter");
    await assertActsAs(inspector, actNatively(tinyModel, "--adapter", tinyAdapter));
    await inspector.drop(tinyModel, copyOf(tinyModel, "twin"));
    await models.refused(/Give one model/);
  });

  it("is found in the hub's cache, whose links the browser hides", async (t) => {
    const inspector = await (await open(t, { init: recordSteps })).ready();
    const models = new Models(inspector);
    const { root, snapshot } = cacheFolder();
    await inspector.drop(snapshot);
    await models.refused(/give the whole models--… folder/);

    await models.pick("Choose a folder", root);
    await models.inUse("Tiny");
    await inspector.button("Use nano").click();
    await inspector.drop(root);
    await models.inUse("Tiny");
    await assertActsAs(inspector, native);
  });

  it("is refused with the cause, and the one in use stays", async (t) => {
    const { inspector, models } = await withTinyModel(open(t, { init: recordSteps }));
    const alert = (text) => models.panel.getByRole("alert").filter({ hasText: text }).waitFor();
    await inspector.drop(path.join(tinyAdapter, "adapter_model.safetensors"));
    await alert("needs both adapter_config.json and");

    const cut = copyOf(tinyModel, "cut");
    truncateSync(path.join(cut, "model.safetensors"), readFileSync(path.join(cut, "model.safetensors")).length - 100);
    await inspector.drop(cut);
    await alert(/could not be loaded.*\bmodel\.safetensors/i);
    await assertActsAs(inspector, native);
    await models.inUse("smolvlm");
  });

  it("streams its reply, and can be cancelled in the middle of it", async (t) => {
    const halt = new Halt();
    const { inspector, page } = await withTinyModel(open(t, { init: recordSteps, intercept: halt.intercept }));
    await inspector.startPolicy(task);
    const draft = await inspector.action.locator(".draft").textContent();
    assert.ok(native.reply.startsWith(draft) && draft.length < native.reply.length, draft);
    await page.setViewportSize({ width: 360, height: 800 });
    await assertAccessible(page);
    await assertFits(page);

    await Promise.all([once(modelWorkers(page)[0], "close"), inspector.button("Cancel").click()]);
    assert.equal(await inspector.status.innerText(), "Cancelled.");
    assert.equal(await inspector.action.locator(".reply").count(), 0);
    halt.release();
    await assertActsAs(inspector, native);
  });

  it("says what it left out of a prompt that was too long", async (t) => {
    const { inspector } = await withTinyModel(open(t));
    const row = (_, index) => button(`Row ${index} ${"word ".repeat(12)}`, `[0,${index * 5}][500,${index * 5 + 5}]`);
    await inspector.type(screenOf(...Array.from({ length: 300 }, row)));
    await inspector.runPolicy(task);
    assert.match(await inspector.policy.locator(".notice.warning").innerText(), /leaves out the screen's list/);
  });

  it("plays the simulated phone under its own name when asked to, and yields to the user", async (t) => {
    const halt = new Halt();
    const { inspector, page } = await withTinyModel(open(t, { intercept: halt.intercept }));
    const phone = new Phone(inspector);
    await page.getByRole("link", { name: "Simulated phone" }).click();
    await phone.lines.first().waitFor();
    assert.equal(await phone.policy.locator(":checked").textContent(), "smolvlm");
    assert.ok(await phone.button("Cancel").isHidden());

    await phone.press("Step");
    await phone.region("Reply").locator(".draft").waitFor();
    assert.equal(modelWorkers(page).length, 1, "the views do not share the model");
    await Promise.all([once(modelWorkers(page)[0], "close"), phone.press("Wait")]);

    halt.release();
    await phone.press("Step");
    await phone.rows.filter({ hasText: "smolvlm" }).waitFor();
    assert.equal((await phone.save()).index.played_by, "user+smolvlm");
  });
});
