import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { button, hugeDump, screenOf, screenshot } from "./support/dumps.js";
import { sample } from "./support/environment.js";
import { useBrowser } from "./support/inspector.js";

const mine = screenOf(button("Mine"));
const other = screenOf(button("Other"));

/** What people paste in place of a plain dump. */
const printed = [
  "ERROR: null root node returned by UiTestAutomationBridge.\n",
  "ERROR: could not get idle state.",
  "UI hierchary dumped to: /sdcard/window_dump.xml",
  "adb: no devices/emulators found",
  "Killed",
  '<AppiumAUT><XCUIElementTypeApplication name="Garden" x="0" y="0" width="390" height="844"/></AppiumAUT>',
  "&lt;AppiumAUT&gt;&lt;XCUIElementTypeApplication/&gt;&lt;/AppiumAUT&gt;",
  '<LinearLayout><Button android:text="Water now"/></LinearLayout>',
  other.replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;"),
  JSON.stringify({ value: other }).replaceAll("<", "\\u003c"),
  "Button;clickable;Send;[0,0][500,200]\nButton;clickable;Help;[0,200][500,400]\n",
];

describe("pasting into the box", () => {
  const open = useBrowser();
  const shown = async (inspector) => [await inspector.input.innerText(), await inspector.outputText()];

  async function putCaret(inspector, before) {
    await inspector.dump.focus();
    await inspector.dump.evaluate((box, at) => box.setSelectionRange(at, at), (await inspector.dump.inputValue()).indexOf(before));
  }

  it("replaces the sample with any text", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.dump.click();
    await inspector.paste("hello");
    assert.equal(await inspector.dump.inputValue(), "hello");
    assert.equal(await inspector.input.getByRole("alert").count(), 1);
  });

  it("replaces a dump with whatever a tool printed, and shows what an empty box would", async (t) => {
    const inspector = await (await open(t)).ready();
    for (const text of printed) {
      await inspector.button("Clear").click();
      await inspector.paste(text);
      const expected = await shown(inspector);
      await inspector.type(mine);
      await putCaret(inspector, "Mine");
      await inspector.paste(text);
      assert.equal(await inspector.dump.inputValue(), text);
      assert.deepEqual(await shown(inspector), expected);
    }
  });

  it("puts a word, an attribute, a node or the rest of a dump at the caret", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.type(mine);
    await inspector.addScreenshot(screenshot(100, 200));
    for (const [text, before] of [
      ["All ", "Mine"],
      ['content-desc="Note: long" ', "clickable"],
      [button("Second", "[0,300][500,500]"), "</node>"],
    ]) {
      const expected = (await inspector.dump.inputValue()).replace(before, text + before);
      await putCaret(inspector, before);
      await inspector.paste(text);
      assert.equal(await inspector.dump.inputValue(), expected);
    }
    assert.match(await inspector.input.innerText(), /shot\.png/);

    const long = readFileSync(sample("settings.xml"), "utf8");
    await inspector.type(long.slice(0, 5000));
    await inspector.dump.press("ControlOrMeta+End");
    await inspector.paste(long.slice(5000));
    assert.equal(await inspector.dump.inputValue(), long);
  });

  it("can be undone, and the later dump's picture does not stay behind", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.type(mine);
    await inspector.paste(other);
    await inspector.addScreenshot(screenshot(100, 200));
    await inspector.dump.press("ControlOrMeta+Z");
    await inspector.lines.filter({ hasText: "Mine" }).waitFor();
    assert.match(await inspector.input.innerText(), /No screenshot/);
  });

  it("loses no dump to a stray key or word, though it is too long for the box", async (t) => {
    const inspector = await (await open(t)).ready();
    const { xml, rows } = hugeDump();
    await inspector.dump.focus();
    await inspector.paste(xml);
    for (const key of ["Space", "a", "Enter", "Backspace", "ControlOrMeta+Z"]) await inspector.dump.press(key);
    await inspector.paste("word");
    await inspector.page.getByText("This dump is too long to edit here").waitFor();
    await inspector.tree.focus();
    await inspector.paste("android:id/title");
    await inspector.page.getByText("That is no dump").waitFor();
    assert.equal(await inspector.dump.inputValue(), "");
    assert.equal(await inspector.lines.first().getAttribute("aria-setsize"), String(rows));

    await inspector.dump.focus();
    await inspector.paste(mine);
    assert.match(await inspector.outputText(), /^Button;clickable;Mine/);
  });
});
