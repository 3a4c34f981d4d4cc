// Records `nano` solving a task on the simulated phone, as docs/agent.gif. It fails if the task is not solved.
//
//   DIST=target/dist node tests/browser/scripts/animation.js

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import gifenc from "gifenc";
import { PNG } from "pngjs";
import { launch } from "../support/environment.js";
import { Inspector } from "../support/inspector.js";
import { Phone } from "../support/phone.js";

const hash = "#phone?task=clock.add_alarm&seed=1";
const viewport = { width: 1280, height: 830 };
/** How long a step and the verdict are on show, in milliseconds. */
const [stepTime, verdictTime] = [1400, 3000];

/** A screenshot of each move as it is proposed, and one of the verdict. */
async function record(phone) {
  const frames = [];
  const shoot = async () => {
    await phone.screen.locator("img").evaluate((image) => image.decode());
    await phone.page.mouse.move(0, 0);
    frames.push(new Uint8Array(PNG.sync.read(await phone.page.screenshot()).data));
  };
  await phone.settled();
  await phone.policy.selectOption("nano");
  await phone.page.locator("#player-status").getByText("Ran on").waitFor();
  while (!(await phone.verdict.innerText())) {
    await phone.reply.waitFor();
    await shoot();
    await phone.press("Step");
    await phone.rows.nth(frames.length).waitFor();
    await phone.settled();
  }
  assert.match(await phone.ended(), /reward 1/);
  await shoot();
  return frames;
}

/** Each frame holds only the pixels that changed, in a palette of its own. */
function encode(frames) {
  const gif = gifenc.GIFEncoder();
  for (const [number, frame] of frames.entries()) {
    const [now, before] = [frame, frames[number - 1]].map((it) => it && new Uint32Array(it.buffer));
    const changed = now.filter((pixel, at) => pixel !== before?.[at]);
    const palette = gifenc.quantize(new Uint8Array(changed.buffer), 255);
    const transparentIndex = palette.length;
    const nearest = new Map([...new Set(changed)].map((pixel) => [pixel, nearestIn(palette, pixel)]));
    const indices = Uint8Array.from(now, (pixel, at) => (pixel === before?.[at] ? transparentIndex : nearest.get(pixel)));
    const delay = number === frames.length - 1 ? verdictTime : stepTime;
    const options = { palette: [...palette, [0, 0, 0]], transparent: true, transparentIndex, dispose: 1, delay };
    gif.writeFrame(indices, viewport.width, viewport.height, options);
  }
  gif.finish();
  return gif.bytes();
}

/** `applyPalette` would round colours first, and so tint the page's pale surfaces. */
function nearestIn(palette, pixel) {
  return gifenc.nearestColorIndex(palette, new Uint8Array(Uint32Array.of(pixel).buffer, 0, 3));
}

const browser = await launch();
const inspector = await Inspector.open(browser, { hash, viewport });
try {
  const frames = await record(new Phone(inspector));
  const file = encode(frames);
  await writeFile(new URL("../../../docs/agent.gif", import.meta.url), file);
  console.log(`docs/agent.gif: ${frames.length} frames, ${Math.round(file.length / 1000)} KB`);
} finally {
  await inspector.close();
  await browser.close();
}
