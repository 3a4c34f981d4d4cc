import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { button, file, screenOf, screenshot } from "./support/dumps.js";
import { sample } from "./support/environment.js";
import { assertNear, useBrowser } from "./support/inspector.js";

const box = [200, 600, 700, 900];
const target = button("Target", "[200,600][700,900]");

describe("a screenshot", () => {
  const open = useBrowser();
  const pictureName = (inspector) => inspector.page.locator("#picture-name").innerText();

  it("leaves with the dump that it was added to", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.type(screenOf(button("First")));
    await inspector.addScreenshot(screenshot(100, 200));
    await inspector.dump.focus();
    await inspector.paste(screenOf(button("Second")));
    assert.equal(await pictureName(inspector), "No screenshot");
    assert.match(await inspector.screen.innerText(), /Second/);
  });

  it("waits for its dump if it comes first, and leaves with that one", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.button("Clear").click();
    await inspector.addScreenshot(screenshot(100, 200));
    await inspector.type(screenOf(button("First")));
    assert.equal(await pictureName(inspector), "shot.png");
    await inspector.type(screenOf(button("Second")));
    assert.equal(await pictureName(inspector), "No screenshot");
  });

  it("passes the keyboard's focus between its two buttons", async (t) => {
    const inspector = await (await open(t)).ready();
    const focused = () => inspector.page.evaluate(() => document.activeElement.id);
    await inspector.button("Remove screenshot").press("Enter");
    assert.equal(await focused(), "add-picture");
    await inspector.addScreenshot(screenshot(108, 228));
    assert.equal(await focused(), "remove-picture");
  });

  it("is known by its content, whatever its file is called", async (t) => {
    const inspector = await (await open(t)).ready();
    const dump = screenOf(target);
    const unnamed = (name, content) => file(name, content, "application/octet-stream");
    const jpeg = await inspector.page.screenshot({ type: "jpeg", clip: { x: 0, y: 0, width: 100, height: 200 } });
    for (const picture of [unnamed("png", screenshot(100, 200).buffer), unnamed("jpeg", jpeg)]) {
      await inspector.openFiles(picture, unnamed("dump", dump));
      assert.equal(await pictureName(inspector), picture.name);
    }
    await inspector.button("Remove screenshot").click();
    await inspector.addScreenshot(unnamed("capture", screenshot(100, 200).buffer));
    assert.equal(await inspector.dump.inputValue(), dump);

    // Nor does a damaged one take the dump's place.
    const redirected = Buffer.from(`\ufeff${readFileSync(sample("settings.png"), "latin1").slice(0, 99)}`, "utf16le");
    await inspector.page.locator("#files").setInputFiles(unnamed("redirected", redirected));
    await inspector.input.getByText(/redirected is not a readable PNG/).waitFor();
    assert.equal(await inspector.dump.inputValue(), dump);
  });

  it("lies under the boxes at any scale", async (t) => {
    const inspector = await (await open(t)).ready();
    const spanning = (bounds) => screenOf(target).replace("[0,0][1000,2000]", bounds);
    for (const [bounds, [width, height], scale] of [
      ["[0,0][1000,2000]", [1100, 2200], 1.1],
      ["[0,0][1000,2000]", [1030, 2060], 1.03],
      ["[0,0][1000,2000]", [500, 1000], 0.5],
      // Without the navigation bar, below and beside.
      ["[0,0][1000,1900]", [1100, 2200], 1.1],
      ["[0,0][1900,1000]", [2200, 1100], 1.1],
      ["[0,0][1900,1000]", [2000, 1000], 1],
      // A dialog, and half of a split screen.
      ["[50,100][950,1900]", [1000, 2000], 1],
      ["[0,0][1000,1000]", [1000, 2000], 1],
    ]) {
      await inspector.openFiles(file("dump.xml", spanning(bounds)), screenshot(width, height));
      await inspector.lines.filter({ hasText: "Target" }).click();
      assertNear(await inspector.markedBox("selected", width), box.map((edge) => edge * scale), 5);
      assert.doesNotMatch(await inspector.input.innerText(), /may not line up/, bounds);
    }
    await inspector.openFiles(file("dump.xml", spanning("[0,0][1000,1000]")), screenshot(1100, 2200));
    assert.match(await inspector.input.innerText(), /may not line up/);
  });
});
