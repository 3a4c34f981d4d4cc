import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible, assertFits } from "./support/axe.js";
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
      await phone.press("Wait");
      await phone.runToEnd();
      await check();
      await phone.open(await phone.save());
      await phone.open({ name: "empty.zip", buffer: Buffer.from("") });
      await check();
    });
  }

  it("remembers the theme that the user picks", async (t) => {
    const inspector = await (await open(t, { colorScheme: "light" })).ready();
    await inspector.button("Dark theme").click();
    await inspector.page.reload();
    assert.ok(await isDark(inspector.page));
  });
});
