import assert from "node:assert/strict";
import { AxeBuilder } from "@axe-core/playwright";

/** Fails on any finding of axe, whatever its impact. */
export async function assertAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const findings = violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(", ")}`);
  assert.deepEqual(findings, []);
}
