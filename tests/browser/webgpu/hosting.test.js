import assert from "node:assert/strict";
import { it } from "node:test";
import { useBrowser } from "../support/inspector.js";
import { hurry } from "../support/phone.js";

const open = useBrowser();

function withGpuAndNoUsb() {
  delete Navigator.prototype.usb;
  navigator.gpu.requestAdapter = async () => ({ info: { description: "A graphics card" } });
}

it("stores the WebGPU bundle where there is a GPU, and the adb code only where there is WebUSB", async (t) => {
  const { page, server } = await open(t, { serviceWorkers: "allow", init: `(${hurry})(); (${withGpuAndNoUsb})();` });
  await page.getByText("Works offline").waitFor();
  const bundles = server.requests.filter((request) => /\.wasm|adb/.test(request)).map((request) => request.split("/")[1]);
  assert.deepEqual(new Set(bundles), new Set(["pruner", "phone", "nano-cpu", "nano-webgpu"]));
});
