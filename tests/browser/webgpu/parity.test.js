import { it } from "node:test";
import { useBrowser } from "../support/inspector.js";
import { assertDecidesAsNatively } from "../support/parity.js";

const open = useBrowser({ webgpu: true });

it("nano makes the native program's decisions on WebGPU", (t) => assertDecidesAsNatively(t, open, "WebGPU"));
