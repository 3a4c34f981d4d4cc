import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { appOf, codedTemplates, playNatively, templates } from "./support/episodes.js";
import { usePhone } from "./support/phone.js";

/** The value and the text of each option that can be picked. */
const optionsOf = (list) =>
  list.locator("option:enabled").evaluateAll((options) => options.map(({ value, text }) => [value, text]));

describe("the lists of apps and templates", () => {
  const open = usePhone();

  it("have every template of the coded apps, with what sets it apart", async (t) => {
    const [phone, all, listed] = [await open(t), codedTemplates(), []];
    for (const app of new Set(all.map(appOf))) {
      await phone.select(phone.app, app);
      listed.push(...(await optionsOf(phone.template)));
    }
    const expected = all.map(({ name, split, needs_pixels, dead_end }) => {
      const marks = [split !== "instance" && `${split} split`, needs_pixels && "needs pixels", dead_end && "dead end"];
      return [name, [name, ...marks].filter(Boolean).join(" · ")];
    });
    assert.deepEqual(listed.sort(), expected.sort());

    const { name, example, split } = all.at(-1);
    await phone.select(phone.app, appOf({ name }));
    await phone.select(phone.template, name);
    assert.equal(await phone.instruction.inputValue(), example);
    assert.match(await phone.region("Task").locator(".tag").first().innerText(), new RegExp(`^${split} split`));
  });

  it("have every described app under its split, and only the chosen one's templates", async (t) => {
    const phone = await open(t);
    for (const [split, group] of [["described", "Described apps"], ["described-app", "Described apps, held out"]]) {
      const all = templates("--split", split);
      const apps = await optionsOf(phone.app.locator(`optgroup[label="${group}"]`));
      assert.deepEqual(apps.map(([id]) => id).sort(), [...new Set(all.map(appOf))].sort());

      const last = all.at(-1);
      await phone.select(phone.app, appOf(last));
      const own = all.filter((template) => appOf(template) === appOf(last));
      assert.deepEqual(await optionsOf(phone.template), own.map(({ name }) => [name, name]));
      assert.equal(await phone.instruction.inputValue(), own[0].example);
      await phone.select(phone.template, last.name);
      assert.equal(await phone.instruction.inputValue(), last.example);
    }
  });

  it("give a template in either language, which the address keeps", async (t) => {
    const phone = await open(t, { hash: "#phone?task=brightwire.setting_switch&seed=1" });
    const wordsIn = (language) => playNatively("brightwire.setting_switch", 1, "noop", "--language", language).index.instruction;
    await phone.select(phone.language, "zh");
    assert.equal(await phone.instruction.inputValue(), wordsIn("zh"));

    await phone.page.reload();
    await phone.settled();
    const shown = [phone.app, phone.language, phone.instruction].map((field) => field.inputValue());
    assert.deepEqual(await Promise.all(shown), ["brightwire", "zh", wordsIn("zh")]);
    await phone.select(phone.language, "en");
    assert.equal(await phone.instruction.inputValue(), wordsIn("en"));

    await phone.instruction.fill("Words that are not started yet");
    await phone.select(phone.language, "zh");
    assert.equal(await phone.instruction.inputValue(), "Words that are not started yet");
  });
});
