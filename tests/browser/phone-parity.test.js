import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { appOf, codedTemplates, differences, playNatively, templates } from "./support/episodes.js";
import { assertNear } from "./support/inspector.js";
import { hurry, usePhone } from "./support/phone.js";
import { lastStep, logProbabilities, recordSteps } from "./support/steps.js";

/** For each coded app, the last template that needs pixels or else the first, and one dead end if there is any. */
function selection() {
  const [all, byApp] = [codedTemplates(), new Map()];
  for (const template of all) {
    const app = appOf(template);
    if (!byApp.has(app) || template.needs_pixels) byApp.set(app, template);
  }
  const chosen = [...byApp.values(), all.find(({ dead_end }) => dead_end), all.at(-1)];
  return new Set(chosen.filter(Boolean).map(({ name }) => name));
}

/** Templates of as many apps and kinds, spread over both described splits. */
function described(count) {
  const all = ["described", "described-app"].flatMap((split) => templates("--split", split));
  return Array.from({ length: count }, (_, at) => all[Math.floor((at * (all.length - 1)) / (count - 1))].name);
}

describe("the same episode as the native program", () => {
  const open = usePhone();

  async function check(phone, template, seed, policy, ...flags) {
    const native = playNatively(template, seed, policy, ...flags);
    await phone.start(template, seed);
    assert.match(await phone.runToEnd(), new RegExp(`reward ${native.index.reward}`));
    assert.ok(await phone.shows(native.files[native.index.end.screenshot]));

    const saved = await phone.save();
    assert.deepEqual(saved.index, native.index);
    assert.deepEqual(differences(saved, native), [], `${template}, seed ${seed}`);
  }

  it("with the expert: every dump, screenshot, reply and verdict", async (t) => {
    const phone = await open(t, { init: hurry });
    for (const [seed, template] of [...selection()].entries()) await check(phone, template, seed, "expert");
  });

  for (const [language, firstSeed] of [["en", 0], ["zh", 100]]) {
    it(`in described apps, with the language ${language}`, async (t) => {
      const phone = await open(t, { init: hurry, hash: `#phone?language=${language}` });
      for (const [at, template] of described(8).entries()) await check(phone, template, firstSeed + at, "expert", "--language", language);
    });
  }

  it("with the random policy", async (t) => {
    const phone = await open(t, { init: hurry });
    await phone.policy.selectOption("random");
    for (const seed of [1, 2]) await check(phone, "contacts.add", seed, "random");
    await check(phone, "brightwire.two_parts", 3, "random");
  });

  it("with nano, which is given the apps and the history", async (t) => {
    const { steps } = playNatively("contacts.add", 1, "nano", "--max-steps", "4").index;
    const phone = await open(t, { init: recordSteps });
    await phone.start("contacts.add", 1);
    await phone.policy.selectOption("nano");
    for (const [number, native] of steps.entries()) {
      assert.equal(await phone.reply.textContent(), native.reply);
      assertNear(logProbabilities((await lastStep(phone.page)).decision), logProbabilities(native), 1e-3);
      await phone.press("Step");
      await phone.rows.nth(number + 1).waitFor();
    }
    assert.equal((await phone.save()).index.played_by, "nano");
  });
});
