import assert from "node:assert/strict";
import { AxeBuilder } from "@axe-core/playwright";

/** Fails on any finding of axe, whatever its impact. */
export async function assertAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const findings = violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(", ")}`);
  assert.deepEqual(findings, []);
}

/** Fails if anything is wider than its panel, or than the window. */
export async function assertFits(page) {
  const overflowing = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll(".panel, dialog")]
      .filter((box) => box.scrollWidth > box.clientWidth)
      .map((box) => box.className),
  );
  assert.deepEqual(overflowing, []);
}
