// Prints a pretrained model's speed on wasm SIMD, beside the native program's on one thread, both at 8 bits.
//
//   DIST=target/dist TAPWRIGHT=target/release/tapwright node tests/browser/scripts/bench-vlm.js MODEL_FOLDER [ROUNDS]
//
// To time wllama too, add `WLLAMA_FOLDER MODEL.gguf MMPROJ.gguf` after ROUNDS: the folder of npm's @wllama/wllama 3.13.
// llama.cpp's `convert_hf_to_gguf.py --outtype q8_0`, without and with `--mmproj`, makes the files from a copy of the
// model whose preprocessor_config.json has a `size.longest_edge` of 2147483647 (support/wllama.js says why).

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { sample, tapwright, withProfile } from "../support/environment.js";
import { Hub } from "../support/hub.js";
import { Inspector } from "../support/inspector.js";
import { Models, question, task } from "../support/models.js";
import { lastStep, recordSteps } from "../support/steps.js";
import { Wllama } from "../support/wllama.js";

const [folder, rounds = "3", wllamaFolder, ...ggufs] = process.argv.slice(2);
if (!folder || !(Number(rounds) >= 1)) throw new Error("Give a model's folder, and the number of rounds if not 3.");
if (wllamaFolder && ggufs.length !== 2) throw new Error("After wllama's folder, give the model's GGUF and its mmproj.");
process.env.RAYON_NUM_THREADS = "1";

const median = (values) => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];
const row = (name, [seconds, rate]) =>
  console.log(`${name.padEnd(28)} first token ${seconds.toFixed(2).padStart(6)} s  ${rate.toFixed(1).padStart(6)} tokens/s`);
const figuresOf = ({ pace }) => [pace.firstToken / 1000, pace.tokensPerSecond];

/** The sample's screenshot with a mark in its corner, since the page does not encode a picture that it has seen. */
async function screenshotFor(round, page) {
  const mark = async ([png, round]) => {
    const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
    const canvas = Object.assign(document.createElement("canvas"), { width: picture.width, height: picture.height });
    const context = canvas.getContext("2d");
    context.drawImage(picture, 0, 0);
    context.fillRect(0, 0, 4 * round, 4);
    return canvas.toDataURL().split(",")[1];
  };
  return Buffer.from(await page.evaluate(mark, [readFileSync(sample("settings.png"), "base64"), round]), "base64");
}

// Through the stand-in for the hub, since a browser cannot follow the links in a folder of the hub's cache.
const hub = new Hub(folder);
const inspector = await Inspector.open(withProfile, { init: recordSteps, intercept: hub.intercept });
let wllama;
try {
  if (wllamaFolder) wllama = await Wllama.open(wllamaFolder, ggufs);
  (await inspector.ready()).page.setDefaultTimeout(900_000);
  await hub.connect(inspector);
  await inspector.chooseBackend("wasm SIMD");
  const models = new Models(inspector);
  await models.choose("Download");
  await models.inUse("SmolVLM-256M");

  // In turns, so that a change in the machine's load falls on all.
  const figures = { Chromium: [], "native, one thread": [], ...(wllama && { wllama: [] }) };
  for (let round = 1; round <= Number(rounds); round += 1) {
    const screenshot = await screenshotFor(round, inspector.page);
    await inspector.openFiles(
      { name: "settings.xml", mimeType: "text/xml", buffer: readFileSync(sample("settings.xml")) },
      { name: "settings.png", mimeType: "image/png", buffer: screenshot },
    );
    await inspector.runPolicy(task);
    figures.Chromium.push(figuresOf(await lastStep(inspector.page)));

    const native = JSON.parse(tapwright("bench", "vlm", "--rounds", "1", ...question(folder)));
    figures["native, one thread"].push([native.first_token_seconds.tapwright, native.tokens_per_second.tapwright]);

    console.log(`round ${round}, a prompt of ${native.prompt_tokens} tokens`);
    if (wllama) {
      const peer = await wllama.run(screenshot);
      console.log(`  and of ${peer.promptTokens} in wllama, with llama.cpp ${wllama.version}`);
      assert.ok(Math.abs(peer.promptTokens - native.prompt_tokens) < 10, "The prompts differ: has wllama more tiles?");
      figures.wllama.push(figuresOf(peer));
    }
    for (const [name, all] of Object.entries(figures)) row(`  ${name}`, all.at(-1));
  }
  console.log("medians");
  for (const [name, all] of Object.entries(figures)) {
    row(`  ${name}`, [median(all.map(([seconds]) => seconds)), median(all.map(([, rate]) => rate))]);
  }
} finally {
  await wllama?.close();
  await inspector.close();
}
