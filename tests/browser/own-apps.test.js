import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { androidModule, onDisk, pantry } from "./support/apps.js";
import { differences, playNatively } from "./support/episodes.js";
import { hurry, usePhone } from "./support/phone.js";

const ownApps = (phone) => phone.app.locator("optgroup[label='Your apps'] option").allTextContents();

/** Plays the task on show with the expert, here and natively. */
async function assertPlaysAsNative(phone, task, ...flags) {
  assert.equal(await phone.runToEnd(), "Success · reward 1");
  const saved = await phone.save();
  assert.deepEqual(differences(saved, playNatively(task, await phone.seed.inputValue(), "expert", ...flags)), []);
  return saved;
}

describe("a user's own app", () => {
  const open = usePhone();

  it("is dropped on the inspector, takes typed tasks, and travels in its episode", async (t) => {
    const file = onDisk(t, { "pantry.toml": pantry.replaceAll("\n", "\r\n") })("pantry.toml");
    const phone = await open(t, { init: hurry, hash: "" });
    await phone.drop(file);
    await phone.startedOn("pantry.item_open");
    assert.deepEqual([await ownApps(phone), await phone.app.inputValue()], [["Pantry"], "pantry"]);

    await phone.start("set the units to imperial", 2);
    const saved = await assertPlaysAsNative(phone, "set the units to imperial", "--apps", file);

    const other = await open(t);
    await other.open(saved);
    const facts = await other.facts("Replay");
    assert.match(facts["Read as"], /Units.*Imperial/);
    assert.equal(facts.Changes, 'Pantry: setting "Units" changed from "Metric" to "Imperial"');
  });

  it("comes in a folder, dropped or chosen, or as chosen files", async (t) => {
    const named = (name) => pantry.replace("Pantry | 储物柜", name);
    const at = onDisk(t, {
      "dropped/attic.toml": named("Attic"),
      "dropped/barn.toml": named("<b>Barn</b>"),
      "dropped/.barn.toml": "left by an editor",
      "dropped/notes.json": "{}",
      "chosen/cellar.toml": named("Cellar"),
      "chosen/old/dairy.toml": named("Dairy"),
    });
    const phone = await open(t);
    await phone.drop(at("dropped"));
    await phone.startedOn("attic");
    await phone.choose("Open folder", at("chosen"));
    await phone.startedOn("cellar");
    assert.deepEqual(await ownApps(phone), ["<b>Barn</b>", "Attic", "Cellar"]);
    await phone.choose("Open app files", at("chosen/old/dairy.toml"));
    await phone.startedOn("dairy");
    assert.equal(await phone.alert.count(), 0);
  });

  it("takes the place of a built-in app with its id, and of itself after an edit", async (t) => {
    const file = onDisk(t, { "brightwire.toml": pantry })("brightwire.toml");
    const phone = await open(t, { init: hurry });
    await phone.drop(file);
    await phone.startedOn("brightwire.item_open");
    assert.deepEqual(await phone.app.locator("option[value=brightwire]").allTextContents(), ["Pantry"]);

    await phone.start("set the units to imperial", 2);
    writeFileSync(file, pantry.replace("Pantry", "Larder"));
    await phone.drop(file);
    await phone.app.filter({ hasText: "Larder" }).waitFor();
    await phone.settled();
    assert.deepEqual(await ownApps(phone), ["Larder"]);
    await assertPlaysAsNative(phone, "set the units to imperial", "--apps", file);
  });

  it("is made from a res folder, in any of its locales", async (t) => {
    const folder = onDisk(t, androidModule)("quill");
    const phone = await open(t, { init: hurry });
    const locale = phone.page.getByRole("combobox", { name: "Locale" });
    assert.ok(await locale.isHidden());
    await phone.drop(folder);
    await phone.startedOn("quill.setting_switch");
    await assertPlaysAsNative(phone, "quill.setting_switch", "--apps", folder);

    assert.deepEqual(await locale.getByRole("option").allTextContents(), ["As the language", "de", "en"]);
    await phone.select(locale, "de");
    assert.match(await phone.instruction.inputValue(), /Zeilen umbrechen/i);
    await assertPlaysAsNative(phone, "quill.setting_switch", "--apps", folder, "--locale", "de");
  });

  it("with a mistake gets its file, line and cause, and nothing is lost", async (t) => {
    const at = onDisk(t, {
      ...androidModule,
      "quill/src/main/res/values/strings.xml": "<resources>\n<string>\n</resources>",
      "pantry.toml": pantry,
      "edited/pantry.toml": pantry.replace("noun =", '"<img src=x>" ='),
      "several/attic.toml": pantry,
      "several/barn.toml": pantry.replace('"New item | 添加"', "New item"),
      "twins/my app.toml": pantry,
      "twins/my_app.toml": pantry,
      "latin.toml": Buffer.from('name = "Caf\xe9"', "latin1"),
      "papers/notes.txt": "Milk",
    });
    const phone = await open(t);
    await phone.drop(at("pantry.toml"));
    await phone.startedOn("pantry");
    await phone.press("Wait");
    await phone.instruction.fill("Half a thought");

    for (const [names, message] of [
      [["edited/pantry.toml", "papers/notes.txt"], /^“pantry\.toml” could not be loaded\. Line 5: .*<img src=x>/],
      [["several"], /^“barn\.toml” could not be loaded\. Line 6: /],
      [["quill"], /^“quill” could not be loaded\. values\/strings\.xml: line 3: /],
      [["twins"], /“my app\.toml” and “my_app\.toml” both have the id my_app/],
      [["latin.toml"], /^“latin\.toml” could not be loaded\. It is not UTF-8/],
      [["papers"], /^“papers” has no \.toml file/],
    ]) {
      const before = await phone.alert.allInnerTexts();
      await phone.drop(...names.map(at));
      await phone.alert.filter({ hasNotText: before[0] }).waitFor();
      await phone.settled();
      assert.match(await phone.alert.innerText(), message);
    }
    assert.equal(await phone.page.locator("img[src=x]").count(), 0);
    assert.deepEqual([await ownApps(phone), await phone.instruction.inputValue()], [["Pantry"], "Half a thought"]);
    await phone.press("Wait");
    assert.equal((await phone.save()).index.task.app_file, pantry);
    assert.equal(await phone.stepCount(), 2);
  });
});
