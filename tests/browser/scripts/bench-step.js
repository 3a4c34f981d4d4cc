// Prints the policy's step time on wasm SIMD. A picture beside a dump, with the same name, is its screenshot.
//
//   DIST=target/dist node tests/browser/scripts/bench-step.js DUMP...

import { existsSync } from "node:fs";
import path from "node:path";
import { launch, sample } from "../support/environment.js";
import { Inspector } from "../support/inspector.js";
import { lastStep, recordSteps } from "../support/steps.js";

const runsPerDump = 5;
const median = (values) => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];
const row = (milliseconds, name) => console.log(`${milliseconds.toFixed(1).padStart(7)} ms  ${name}`);

const given = process.argv.slice(2);
const dumps = given.length > 0 ? given : ["settings.xml", "basket.xml", "trains.txt"].map(sample);

const browser = await launch();
const inspector = await (await Inspector.open(browser, { init: recordSteps })).ready();
try {
  await inspector.chooseBackend("wasm SIMD");
  const step = async () => {
    await inspector.runPolicy("open the settings");
    return (await lastStep(inspector.page)).milliseconds;
  };
  row(await step(), "first step, before the browser has optimised the module");

  const medians = [];
  for (const dump of dumps) {
    const stem = dump.slice(0, dump.length - path.extname(dump).length);
    const pictures = [".png", ".jpg", ".webp"]
      .map((ending) => stem + ending)
      .filter(existsSync)
      .slice(0, 1);
    await inspector.openFiles(dump, ...pictures);
    const times = [];
    while (times.length < runsPerDump) times.push(await step());
    medians.push(median(times));
    row(median(times), [dump, ...pictures].map((file) => path.basename(file)).join(" + "));
  }
  row(median(medians), `median of ${dumps.length} dumps`);
  row(Math.max(...medians), "slowest");
} finally {
  await inspector.close();
  await browser.close();
}
