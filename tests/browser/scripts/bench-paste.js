// Prints how long a pasted 5 MB dump takes to appear, and the longest that the page is unresponsive meanwhile.
//
//   DIST=target/dist node tests/browser/scripts/bench-paste.js

import { hugeDump } from "../support/dumps.js";
import { launch } from "../support/environment.js";
import { Inspector } from "../support/inspector.js";

function watch() {
  window.pauses = [];
  new PerformanceObserver((list) => window.pauses.push(...list.getEntries())).observe({ type: "longtask" });
  document.addEventListener("paste", () => (window.pastedAt = performance.now()), { capture: true });
}

async function measure() {
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const since = window.pauses.filter(({ startTime, duration }) => startTime + duration >= window.pastedAt);
  return { shown: performance.now() - window.pastedAt, pause: Math.max(0, ...since.map(({ duration }) => duration)) };
}

const { xml, rows } = hugeDump();
const browser = await launch();
try {
  for (let run = 0; run < 5; run++) {
    const inspector = await (await Inspector.open(browser, { init: watch })).ready();
    await inspector.dump.focus();
    await inspector.paste(xml);
    const { shown, pause } = await inspector.page.evaluate(measure);
    const input = `${(xml.length / 1e6).toFixed(1)} MB, ${rows} nodes`;
    console.log(`${input}: shown after ${Math.round(shown)} ms, longest pause ${Math.round(pause)} ms`);
    await inspector.close();
  }
} finally {
  await browser.close();
}
