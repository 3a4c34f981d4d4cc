// `nano` in the page, beside the native program.

import assert from "node:assert/strict";
import { sample, tapwright } from "./environment.js";
import { assertNear } from "./inspector.js";
import { lastStep, logProbabilities, recordSteps } from "./steps.js";

const cases = [
  { dump: "settings.xml", screenshot: "settings.png", task: "open the Wi-Fi settings" },
  { dump: "basket.xml", screenshot: "basket.png", task: "I have a discount voucher" },
  { dump: "trains.txt", task: "時刻表を開く" },
];

/** `open` is that of `useBrowser`. */
export async function assertDecidesAsNatively(test, open, backend) {
  const inspector = await (await open(test, { init: recordSteps })).ready();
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
}
