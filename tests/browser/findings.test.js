import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { tapwright } from "./support/environment.js";
import { pack, playNatively } from "./support/episodes.js";
import { hurry, usePhone } from "./support/phone.js";

const readNatively = (text) => /^Read as: (.*)$/m.exec(tapwright("run", text, "--policy", "noop"))[1];

/** The first seed on which a template's task cannot be done, with what doing nothing comes to. */
function impossible(template) {
  for (let seed = 0; seed < 100; seed++) {
    const { cause } = JSON.parse(tapwright("run", template, "--seed", String(seed), "--policy", "noop", "--json"));
    if (cause.startsWith("the right end is Take Over")) return { seed, cause };
  }
  throw new Error(`Every task of ${template} can be done.`);
}

describe("what the page says of a task and its end", () => {
  const open = usePhone();

  it("shows how typed words were read, or why they are unscored", async (t) => {
    const phone = await open(t);
    const notes = () => phone.region("Task").getByRole("status").allTextContents();
    for (const [text, language] of [
      ['Text Delia Marsh "<b>late</b>"', "en"],
      ["添加明天下午3点的重复日历事件", "zh"],
    ]) {
      await phone.start(text);
      assert.deepEqual(await notes(), [`Read as ${readNatively(text)}`]);
      assert.equal(await phone.language.inputValue(), language);
    }
    await phone.start("Send a photo to Delia Marsh");
    assert.match((await notes()).join("\n"), /^This task runs unscored: \w+.*$/);
    await phone.start("contacts.add");
    assert.deepEqual(await notes(), []);
  });

  it("lists the changes of a success, of a failure and of an unscored run, also from their files", async (t) => {
    const phone = await open(t, { init: hurry });
    await phone.start("turn off wifi", 4);
    await phone.runToEnd();
    const { index, files } = playNatively("turn off wifi", 4);
    const Changes = index.changes.join("\n");
    assert.match(Changes, /Wi-Fi/);
    assert.deepEqual(await phone.facts("Reply"), { Ending: `It finished after ${index.steps.length} steps.`, Changes });

    await phone.press("Undo");
    await phone.press("Take Over");
    assert.equal(await phone.ended(), "Failure · reward 0");
    const failure = await phone.facts("Reply");
    assert.deepEqual([failure.Cause, failure.Changes], ["Take Over is right only if the task cannot be done.", Changes]);
    await phone.open(await phone.save());
    const stored = await phone.facts("Replay");
    assert.deepEqual([stored.Ending, stored.Cause, stored.Changes], [failure.Ending, failure.Cause, Changes]);

    // Nothing can repeat this one, so all that is shown comes from the file.
    const foreign = { ...index, task: null, reward: 0, cause: "<b>Cause</b>.", changes: ["<b>One</b>", "Two"] };
    await phone.open({ name: "foreign.zip", buffer: pack({ files, index: foreign }) });
    const shown = await phone.facts("Replay");
    assert.deepEqual([shown.Cause, shown.Changes], ["<b>Cause</b>.", "<b>One</b>\nTwo"]);

    await phone.press("Back to the phone");
    await phone.start("Compose a sonata");
    await phone.press("Finish");
    assert.equal(await phone.ended(), "Unscored · no reward");
    assert.deepEqual(await phone.facts("Reply"), { Ending: "It finished after 1 step.", Changes: "Nothing was changed." });
  });

  it("counts Take Over as the success of a task that cannot be done", async (t) => {
    const { seed, cause } = impossible("brightwire.setting_switch");
    const phone = await open(t, { hash: `#phone?task=brightwire.setting_switch&seed=${seed}` });
    await phone.press("Finish");
    assert.equal(await phone.ended(), "Failure · reward 0");
    assert.equal((await phone.facts("Reply")).Cause, `T${cause.slice(1)}.`);

    await phone.press("Undo");
    await phone.press("Take Over");
    assert.equal(await phone.ended(), "Success · reward 1");
    const { ended, reward } = (await phone.save()).index;
    assert.deepEqual([ended, reward], ["gave_up", 1]);
  });
});
