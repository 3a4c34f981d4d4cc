import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible } from "./support/axe.js";
import { button, screenOf } from "./support/dumps.js";
import { assertNear, useBrowser } from "./support/inspector.js";
import { stillBuilding } from "./support/server.js";

const task = "open the Wi-Fi settings";
const wifiRow = [0, 520, 1080, 716];
const requested = (inspector, part) => inspector.server.requests.some((request) => request.includes(part));

describe("policy without a WebGPU adapter", () => {
  const open = useBrowser();

  it("runs on wasm SIMD, and marks its choice in all views", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.runPolicy(task);
    assert.match(await inspector.status.innerText(), /Ran on wasm SIMD \(no WebGPU adapter\) in \d+ ms/);
    assert.ok(!requested(inspector, "nano-webgpu"));

    assert.match(await inspector.action.innerText(), /Wi-Fi[^]*<think>[^]*do\(action="Tap"/);
    assertNear(await inspector.markedBox("chosen", 1080), wifiRow, 3);
    assert.match(await inspector.output.locator(".chosen").innerText(), /\[0,520\]\[1080,716\]/);
    assert.match(await inspector.tree.locator(".chosen").innerText(), /LinearLayout/);

    await assertAccessible(inspector.page);
  });

  it("lists its alternatives, the likeliest first and none at 0.0%", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.type(screenOf(button("Send"), button("Send", "[500,0][1000,200]"), button("Help", "[0,900][500,999]")));
    await inspector.runPolicy("tap Send");
    const shares = (await inspector.policy.locator(".probability").allTextContents()).map(Number.parseFloat);
    assert.ok(shares.length > 1 && shares.at(-1) > 0, String(shares));
    assert.deepEqual(
      shares,
      shares.toSorted((one, other) => other - one),
    );
  });

  it("drops its answer with the screen, and works without a screenshot", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.runPolicy(task);
    await inspector.type(
      screenOf(button("Cancel", "[0,1600][500,1800]"), button("<i>Send</i>", "[500,1600][1000,1800]")),
    );
    assert.doesNotMatch(await inspector.action.innerText(), /Wi-Fi/);
    assert.equal(await inspector.page.locator(".chosen:visible").count(), 0);

    await inspector.runPolicy("tap Send");
    assert.match(await inspector.action.locator(".headline").innerText(), /<i>Send<\/i>/);
  });

  it("scales its reply to the size that the user gave", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.page.getByRole("textbox", { name: "Size" }).fill("2160x4560");
    await inspector.runPolicy(task);
    assert.match(await inspector.action.locator(".reply").innerText(), /element=\[0,114,500,157\]/);
  });

  it("says what it lacks before downloading anything", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.chooseBackend("WebGPU");
    await inspector.startPolicy(task);
    assert.match(await inspector.policyEnded(), /no WebGPU adapter/);

    await inspector.type("not a dump");
    await inspector.startPolicy(task);
    assert.match(await inspector.policyEnded(), /needs a dump/);
    await inspector.startPolicy("");
    assert.match(await inspector.policyEnded(), /Type a task/);
    assert.ok(!requested(inspector, "nano"));
  });

  it("says why a download failed, and recovers at the next try", async (t) => {
    let answer;
    const intercept = (name, response, content) => name === "model/weights.safetensors" && answer?.(response, content);
    const inspector = await (await open(t, { intercept })).ready();

    answer = (response) => response.writeHead(404).end();
    await inspector.startPolicy(task);
    assert.match(await inspector.policyEnded(), /weights\.safetensors could not be downloaded \(HTTP 404\)/);

    let stalled;
    answer = (response, content) => {
      stalled = response.writeHead(200, { "Content-Length": content.length });
      response.write(content.subarray(0, content.length / 2));
      return true;
    };
    await inspector.startPolicy(task);
    await inspector.status.filter({ hasText: /Downloading the model: .+ of / }).waitFor();
    const share = await inspector.policy.getByRole("progressbar").evaluate((bar) => bar.position);
    assert.ok(share > 0 && share < 1, `progress is ${share}`);
    stalled.destroy();
    assert.match(await inspector.policyEnded(), /broke off/);

    answer = (response) => response.writeHead(200).end("<!doctype html>A host's page for missing files");
    await inspector.startPolicy(task);
    assert.match(await inspector.policyEnded(), /model|weights/i);

    answer = undefined;
    await inspector.runPolicy(task);
    assert.match(await inspector.action.innerText(), /Wi-Fi/);
  });

  it("waits for a bundle that is still being built", async (t) => {
    let built = false;
    const intercept = (name, response) => !built && name.startsWith("pkg/nano") && stillBuilding(response);
    const inspector = await (await open(t, { intercept })).ready();
    await inspector.startPolicy(task);
    await inspector.status.filter({ hasText: "still being built" }).waitFor();
    built = true;
    assert.equal(await inspector.policyEnded(), undefined);
    assert.match(await inspector.action.innerText(), /Wi-Fi/);
  });
});
