// Prints a pretrained model's speed on wasm SIMD, beside the native program's on one thread, both at 8 bits.
//
//   DIST=target/dist TAPWRIGHT=target/release/tapwright node tests/browser/scripts/bench-vlm.js MODEL_FOLDER [ROUNDS]

import { tapwright, withProfile } from "../support/environment.js";
import { Hub } from "../support/hub.js";
import { Inspector } from "../support/inspector.js";
import { Models, question, task } from "../support/models.js";
import { lastStep, recordSteps } from "../support/steps.js";

const [folder, rounds = "3"] = process.argv.slice(2);
if (!folder || !(Number(rounds) >= 1)) throw new Error("Give a model's folder, and the number of rounds if not 3.");
process.env.RAYON_NUM_THREADS = "1";

const median = (values) => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];
const row = (name, [seconds, rate]) =>
  console.log(`${name.padEnd(28)} first token ${seconds.toFixed(2).padStart(6)} s  ${rate.toFixed(1).padStart(6)} tokens/s`);

// Through the stand-in for the hub, since a browser cannot follow the links in a folder of the hub's cache.
const hub = new Hub(folder);
const inspector = await Inspector.open(withProfile, { init: recordSteps, intercept: hub.intercept });
try {
  (await inspector.ready()).page.setDefaultTimeout(900_000);
  await hub.connect(inspector);
  await inspector.chooseBackend("wasm SIMD");
  const models = new Models(inspector);
  await models.choose("Download");
  await models.inUse("SmolVLM-256M");

  // In turns, so that a change in the machine's load falls on both.
  const figures = { Chromium: [], "native, one thread": [] };
  for (let round = 1; round <= Number(rounds); round += 1) {
    await inspector.runPolicy(task);
    const { pace } = await lastStep(inspector.page);
    figures.Chromium.push([pace.firstToken / 1000, pace.tokensPerSecond]);

    const native = JSON.parse(tapwright("bench", "vlm", "--rounds", "1", ...question(folder)));
    figures["native, one thread"].push([native.first_token_seconds.tapwright, native.tokens_per_second.tapwright]);

    console.log(`round ${round}, a prompt of ${native.prompt_tokens} tokens`);
    for (const [name, all] of Object.entries(figures)) row(`  ${name}`, all.at(-1));
  }
  console.log("medians");
  for (const [name, all] of Object.entries(figures)) {
    row(`  ${name}`, [median(all.map(([seconds]) => seconds)), median(all.map(([, rate]) => rate))]);
  }
} finally {
  await inspector.close();
}
