import { it } from "node:test";
import { useBrowser } from "./support/inspector.js";
import { assertDecidesAsNatively } from "./support/parity.js";

const open = useBrowser();

it("nano makes the native program's decisions on wasm SIMD", (t) => assertDecidesAsNatively(t, open, "wasm SIMD"));
