import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible } from "./support/axe.js";
import { button, screenOf } from "./support/dumps.js";
import { assertNear, useBrowser } from "./support/inspector.js";

describe("what lies on top", () => {
  const open = useBrowser();

  it("marks a covered element in all views, and names what covers it", async (t) => {
    const inspector = await (await open(t)).ready();
    const { page } = inspector;
    await inspector.type(screenOf(button("Water now", "[100,400][500,600]"), button("Remove all", "[0,300][800,700]")));
    assert.equal(await page.locator("#covered-boxes").getAttribute("d"), "M100 400H500V600H100Z");
    assert.equal(await page.locator("#control-boxes").getAttribute("d"), "M0 300H800V700H0Z");
    assert.equal(await inspector.screen.innerText(), "Remove all");
    assert.match(await inspector.output.locator(".covered").innerText(), /Water now/);
    assert.match(await inspector.nodes.filter({ hasText: "covered" }).innerText(), /Water now/);

    // As on the phone, a click goes to what is on top, though it is the larger.
    const selected = inspector.tree.getByRole("treeitem", { selected: true });
    await inspector.screen.click(await inspector.at(300, 500));
    assert.match(await selected.innerText(), /Remove all/);
    await inspector.screen.click(await inspector.at(300, 500));
    await inspector.details.getByText("Covered by Button “Remove all”").waitFor();
    await assertAccessible(page);
    await inspector.details.getByRole("button", { name: "Select it" }).click();
    assert.match(await selected.innerText(), /Remove all/);
    assert.doesNotMatch(await inspector.details.innerText(), /Covered/);
  });

  it("draws a touch on the free part of its element", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.type(screenOf(button("Thyme", "[0,1000][1000,1200]"), button("Scan", "[400,900][1000,1300]")));
    await inspector.runPolicy("tap Thyme");
    assert.match(await inspector.action.innerText(), /Thyme[^]*The touch lands at pixel 200, 1100/);

    const dotInMark = (mark) => {
      const { left, top } = getComputedStyle(mark, "::after");
      return [Number.parseFloat(left) / mark.offsetWidth, Number.parseFloat(top) / mark.offsetHeight];
    };
    assertNear(await inspector.markedBox("chosen", 1000), [0, 1000, 1000, 1200], 3);
    assertNear(await inspector.page.locator("#chosen-mark").evaluate(dotInMark), [0.2, 0.5], 0.02);
  });
});
