import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { dist } from "./support/environment.js";
import { useBrowser } from "./support/inspector.js";

const task = "open the Wi-Fi settings";

/** Test machines have no GPU, so the page is told that there is one. */
function claimGpu() {
  const info = { vendor: "acme", architecture: "one", description: "", isFallbackAdapter: false };
  navigator.gpu.requestAdapter = async () => ({ info });
}

/** Runs in the worker. Each answer then takes `delay` more on its clock, and the real time counts for nothing. */
function pace({ prototype }, delay, isWrong) {
  const { act } = prototype;
  let now = 0;
  performance.now = () => now;
  prototype.act = async function (...args) {
    const decision = await act.apply(this, args);
    now += delay;
    return isWrong ? { ...decision, action: { name: "Back" } } : decision;
  };
}

describe("Automatic, for nano", () => {
  const open = useBrowser({ webgpu: true });

  /** Both bundles are that of wasm SIMD, each at its own pace. That of WebGPU is held back until `release`. */
  async function withPaces(t, delays, { isWrong = false, isMissing = false } = {}) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const intercept = (name, response) => {
      const [, backend, file] = /^pkg\/nano-(\w+)\/(.*)/.exec(name) ?? [];
      if (!backend) return false;
      const [content, isGpu] = [readFileSync(path.join(dist(), "pkg/nano-cpu", file)), backend === "webgpu"];
      const glue = file.endsWith(".js") && `${content}\n(${pace})(Nano, ${delays[backend]}, ${isGpu && isWrong});`;
      const status = isGpu && isMissing ? 404 : 200;
      const send = () => response.writeHead(status, { "Content-Type": "text/javascript" }).end(glue || content);
      if (isGpu) void released.then(send);
      else send();
      return true;
    };
    const inspector = await (await open(t, { init: claimGpu, intercept })).ready();
    await inspector.runPolicy(task);
    assert.match(await inspector.status.innerText(), /^Ran on wasm SIMD \(WebGPU has not been measured yet\)/);

    // The measuring ends with one worker left, that of the answers.
    const workers = () => inspector.page.workers().filter((worker) => worker.url().includes("policy-worker"));
    while (workers().length < 2) await once(inspector.page, "worker");
    release();
    while (workers().length > 1) await Promise.race(workers().map((worker) => once(worker, "close")));
    await inspector.runPolicy(task);
    assert.match(await inspector.action.innerText(), /Wi-Fi/);
    return inspector.status.innerText();
  }

  it("passes over a software adapter", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.runPolicy(task);
    await inspector.runPolicy(task);
    assert.match(await inspector.status.innerText(), /wasm SIMD.*software/);
    assert.ok(!inspector.server.requests.some((request) => request.includes("nano-webgpu")));
  });

  it("answers first without the GPU, and moves there once that is measured to be faster", async (t) => {
    const status = await withPaces(t, { cpu: 100, webgpu: 30 });
    assert.equal(status, "Ran on WebGPU (measured: 100 ms on wasm SIMD, 30 ms on WebGPU) in 30 ms.");
  });

  it("stays on wasm SIMD where the GPU is slower", async (t) => {
    assert.match(await withPaces(t, { cpu: 100, webgpu: 150 }), /^Ran on wasm SIMD \(measured: 100 ms .* 150 ms on WebGPU/);
  });

  it("stays on wasm SIMD where the GPU answers otherwise, or not at all", async (t) => {
    const delays = { cpu: 100, webgpu: 30 };
    assert.match(await withPaces(t, delays, { isWrong: true }), /^Ran on wasm SIMD \(WebGPU gave another answer/);
    assert.match(await withPaces(t, delays, { isMissing: true }), /^Ran on wasm SIMD \(WebGPU could not be measured.*404/);
  });
});
