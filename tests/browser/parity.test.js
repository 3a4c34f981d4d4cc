import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { sample, tapwright } from "./support/environment.js";
import { assertNear, useBrowser } from "./support/inspector.js";
import { lastStep, logProbabilities, recordSteps } from "./support/steps.js";

const cases = [
  { dump: "settings.xml", screenshot: "settings.png", task: "open the Wi-Fi settings" },
  { dump: "basket.xml", screenshot: "basket.png", task: "I have a discount voucher" },
  { dump: "trains.txt", task: "時刻表を開く" },
];

describe("the same decision as the native program", () => {
  const open = useBrowser({ webgpu: true });

  for (const backend of ["wasm SIMD", "WebGPU"]) {
    it(`on ${backend}`, async (t) => {
      const inspector = await (await open(t, { init: recordSteps })).ready();
      await inspector.chooseBackend(backend);
      for (const { dump, screenshot, task } of cases) {
        const picture = screenshot ? ["--screenshot", sample(screenshot)] : [];
        const native = JSON.parse(tapwright("act", "--dump", sample(dump), ...picture, "--task", task, "--json"));

        await inspector.openFiles(sample(dump), ...picture.slice(1));
        await inspector.runPolicy(task);
        assert.match(await inspector.status.innerText(), new RegExp(`^Ran on ${backend}`));
        assert.equal(await inspector.action.locator(".reply").textContent(), native.reply);

        const { decision } = await lastStep(inspector.page);
        assert.deepEqual(decision.action, native.action);
        assertNear(logProbabilities(decision), logProbabilities(native), 1e-3);
      }
    });
  }
});
