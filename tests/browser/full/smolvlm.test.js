import assert from "node:assert/strict";
import { it } from "node:test";
import { smolVlm, withProfile } from "../support/environment.js";
import { Hub } from "../support/hub.js";
import { Inspector } from "../support/inspector.js";
import { watchMemory } from "../support/memory.js";
import { actNatively, assertActsAs, Models, task } from "../support/models.js";
import { recordSteps } from "../support/steps.js";

/** The weights alone take this much at 8 bits, so a lower peak was measured on the wrong process. */
const leastMemory = 250e6;
const mostMemory = 1.5e9;

it("SmolVLM-256M writes the same reply as it does natively, in a tab of under 1.5 GB", async (t) => {
  const native = actNatively(smolVlm());
  const hub = new Hub(smolVlm());
  const inspector = await Inspector.open(withProfile, { init: recordSteps, intercept: hub.intercept });
  t.after(() => inspector.close());
  const { page } = await inspector.ready();
  page.setDefaultTimeout(900_000);
  await hub.connect(inspector);
  const peakMemory = await watchMemory(page.context().browser());

  const models = new Models(inspector);
  await inspector.chooseBackend("wasm SIMD");
  await models.choose("Download");
  await models.inUse("SmolVLM-256M");

  // A cancelled step's worker must give its memory back before the next one has loaded the weights.
  await inspector.startPolicy(task);
  await inspector.status.filter({ hasText: "Looking at the screenshot" }).waitFor();
  await inspector.button("Cancel").click();
  await assertActsAs(inspector, native, 0.1);

  // The other view must not load a second copy.
  await page.getByRole("link", { name: "Simulated phone" }).click();
  await page.getByRole("application", { name: "Phone screen" }).waitFor();
  await inspector.button("Step").click();
  await page.getByRole("region", { name: "Policy" }).getByText("Reading the prompt").waitFor();

  const peak = peakMemory();
  t.diagnostic(`the tab's peak memory: ${Math.round(peak / 1e6)} MB`);
  assert.ok(peak > leastMemory && peak < mostMemory, `the tab's peak memory is ${peak} bytes`);
  assert.deepEqual(inspector.faults, []);
});
