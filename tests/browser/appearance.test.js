import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible } from "./support/axe.js";
import { useBrowser } from "./support/inspector.js";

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

      const overflowing = await page.evaluate(() =>
        [document.documentElement, ...document.querySelectorAll(".panel")]
          .filter((box) => box.scrollWidth > box.clientWidth)
          .map((box) => box.className),
      );
      assert.deepEqual(overflowing, []);

      await inspector.type("<hierarchy><node");
      await assertAccessible(page);
    });
  }

  it("remembers the theme that the user picks", async (t) => {
    const inspector = await (await open(t, { colorScheme: "light" })).ready();
    await inspector.button("Dark theme").click();
    await inspector.page.reload();
    assert.ok(await isDark(inspector.page));
  });
});
