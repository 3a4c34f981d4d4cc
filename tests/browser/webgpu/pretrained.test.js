import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { useBrowser } from "../support/inspector.js";
import { actNatively, assertActsAs, task, tinyModel, withTinyModel } from "../support/models.js";
import { recordSteps } from "../support/steps.js";

const scratch = mkdtempSync(path.join(tmpdir(), "tapwright-"));
after(() => rmSync(scratch, { recursive: true }));

describe("a pretrained model on WebGPU", () => {
  const open = useBrowser({ webgpu: true });

  // The software adapter takes a second for a token, so the model is asked little, as its own settings say.
  const brief = path.join(scratch, "smolvlm");
  let native;
  before(() => {
    cpSync(tinyModel, brief, { recursive: true });
    const settings = { system_prompt: "Use the phone.", max_pixels: 1024, max_prompt_tokens: 200, max_thought_tokens: 0 };
    writeFileSync(path.join(brief, "tapwright.json"), JSON.stringify({ version: 1, settings }));
    native = actNatively(brief);
  });

  /** The page takes the software adapter for hardware, so Automatic chooses it. */
  const init = `(${recordSteps})(); (${() => {
    const info = { vendor: "acme", architecture: "one", description: "", isFallbackAdapter: false };
    navigator.gpu.requestAdapter = async () => ({ info });
  }})();`;

  /** Every device goes with the browser's GPU process, as after a driver's reset. */
  async function loseDevice(page) {
    await (await page.context().browser().newBrowserCDPSession()).send("Browser.crashGpuProcess");
  }

  it("says when the device is lost, and then answers on a new one as it does natively", async (t) => {
    const { inspector, page } = await withTinyModel(open(t, { init }), brief);
    await inspector.chooseBackend("WebGPU");
    await inspector.startPolicy(task);
    await inspector.status.filter({ hasText: /Looking|Reading the prompt/ }).waitFor();
    await loseDevice(page);
    assert.match(await inspector.policyEnded(), /The GPU device was lost/);

    await assertActsAs(inspector, native);
    assert.match(await inspector.status.innerText(), /^Ran on WebGPU/);
  });

  it("falls back to wasm SIMD under Automatic when the device is lost", async (t) => {
    const { inspector, page } = await withTinyModel(open(t, { init }), brief);
    await loseDevice(page);
    await assertActsAs(inspector, native);
    const notices = await inspector.policy.locator(".notice").allInnerTexts();
    assert.match(notices.join(), /wasm SIMD took over\. The GPU device was lost/);
  });
});
