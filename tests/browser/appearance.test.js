import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, assertFits } from "./support/axe.js";
import { button, screenOf } from "./support/dumps.js";
import { useBrowser } from "./support/inspector.js";
import { hurry, Phone } from "./support/phone.js";

describe("appearance", () => {
  const open = useBrowser();
  const isDark = (page) =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 128);

  for (const [colorScheme, width] of [
    ["light", 1440],
    ["dark", 1440],
    ["light", 360],
  ]) {
    it(`passes axe and fits the window: ${colorScheme}, ${width} pixels wide`, async (t) => {
      const inspector = await (await open(t, { colorScheme, viewport: { width, height: 800 } })).ready();
      const { page } = inspector;
      assert.equal(await isDark(page), colorScheme === "dark");
      await inspector.chooseFormat("compact");
      await page.getByRole("searchbox").fill("android:id/title");
      await inspector.details.getByText("Locators", { exact: true }).waitFor();
      await assertAccessible(page);
      await assertFits(page);

      await inspector.type("<hierarchy><node");
      await assertAccessible(page);

      await inspector.button("Change model").click();
      await page.getByRole("dialog").waitFor();
      await assertAccessible(page);
      await assertFits(page);
    });

    it(`passes axe and fits the window, on the phone: ${colorScheme}, ${width} pixels wide`, async (t) => {
      const viewport = { width, height: 800 };
      const phone = new Phone(await open(t, { colorScheme, viewport, hash: "#phone", init: hurry }));
      const check = async () => {
        await assertAccessible(phone.page);
        await assertFits(phone.page);
      };
      await phone.reply.waitFor();
      await check();
      await phone.start("turn off wifi");
      await phone.press("Wait");
      await phone.runToEnd();
      await check();
      await phone.open(await phone.save());
      await phone.open({ name: "empty.zip", buffer: Buffer.from("") });
      await check();
    });
  }

  for (const width of [390, 900]) {
    it(`shows the selected node within the window, ${width} pixels wide`, async (t) => {
      const inspector = await (await open(t, { viewport: { width, height: 720 } })).ready();
      await inspector.screen.click(await inspector.at(540, 600, 1080));
      await inspector.details.getByText("Locators", { exact: true }).waitFor();
      const panel = await inspector.details.boundingBox();
      assert.ok(panel.y > 720 / 2 && panel.y + panel.height <= 720, JSON.stringify(panel));
      await inspector.button("Clear the selection").click();
      assert.ok(await inspector.page.locator("#selected-mark").isHidden());
    });
  }

  it("ends a wireframe's label that is cut with an ellipsis", async (t) => {
    const inspector = await (await open(t)).ready();
    const pictureOf = async (text, bounds) => {
      await inspector.type(screenOf(button(text, bounds).replace('clickable="true"', "")));
      return inspector.screen.screenshot();
    };
    // Each word takes a line, so what shows must look just like the text that is cut by hand.
    for (const [bounds, cut] of [["[0,0][300,60]", "mmmmmm…"], ["[0,0][300,100]", "mmmmmm mmmmmm…"]]) {
      const [long, short] = [await pictureOf("mmmmmm ".repeat(9), bounds), await pictureOf(cut, bounds)];
      assert.ok(long.equals(short), bounds);
    }
  });

  it("remembers the theme that the user picks", async (t) => {
    const inspector = await (await open(t, { colorScheme: "light" })).ready();
    await inspector.button("Dark theme").click();
    await inspector.page.reload();
    assert.ok(await isDark(inspector.page));
  });
});
