import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { strFromU8 } from "fflate";
import { playNatively } from "./support/episodes.js";
import { driveNatively } from "./support/native-driver.js";
import { useRealPhone } from "./support/real-phone.js";
import { SimPhone } from "./support/sim-phone.js";

const call = (action, more = "") => `do(action="${action}"${more && `, ${more}`})`;
const type = (text) => call("Type", `text=${JSON.stringify(text)}`);
const hostile = [
  "100%s of 5% 'a' \"b\"  -n",
  "$(input keyevent 3) `input keyevent 3`; & | > \\ # <img src=x onerror=alert(1)>",
];
/** The two quote a word in different ways. That they mean the same shows on the screens. */
const unquoted = (command) => command.replace(/['"\\]/g, "");

describe("a phone on USB ends up as it does under the native program", () => {
  const open = useRealPhone();

  /** `replies` begin in a focused field that has text. */
  async function check(t, replies, flags) {
    const toField = playNatively("contacts.add", 3).index.steps.slice(0, 4).map(({ reply }) => reply);
    const twin = await SimPhone.start(t, ...flags);
    await twin.shell("sim reset contacts.add 3");
    const { index, files, actions } = await driveNatively(t, twin, [...toField, ...replies]);
    assert.equal(index.steps.length, toField.length + replies.length + 1);

    const script = index.steps.map(({ reply, action }) => ({ reply, action }));
    const phone = await open(t, { script, flags });
    await phone.sim.shell("sim reset contacts.add 3");
    await phone.connect();
    await phone.start();
    await phone.confirmAll();
    await phone.says(`Finished after ${script.length} steps.`);

    assert.deepEqual(phone.cable.actions.map(unquoted), actions.map(unquoted));
    const dumps = index.steps.map(({ dump }) => strFromU8(files[dump]).trim());
    for (const [step, shown] of (await phone.questions()).entries()) {
      const { app, screen } = index.steps[step];
      assert.deepEqual(
        { ...shown, dump: shown.dump.trim(), previous: shown.previous?.trim() },
        {
          task: "Do it",
          dump: dumps[step],
          previous: dumps[step - 1],
          size: `${screen.width}x${screen.height}`,
          hasScreenshot: true,
          app,
          apps: index.apps,
          history: script.slice(0, step).map(({ action }) => action),
          told: index.steps.slice(0, step).map(({ no_effect }) => no_effect ?? null),
        },
      );
    }
    assert.equal(await phone.sim.dump(), await twin.dump());
    assert.equal(await phone.sim.keyboards(), await twin.keyboards());
    assert.equal(await phone.sim.shell("ls /data/local/tmp"), "");
    return phone;
  }

  it("with every action, and any text through ADBKeyboard", async (t) => {
    const texts = [...hostile, "你好\n👩‍👩‍👧 café", "长😀".repeat(300)];
    const phone = await check(t, [
      ...texts.map(type),
      call("Enter"),
      call("Back"),
      call("Launch", 'app="settings"'),
      call("Swipe", 'direction="up", dist="long"'),
      call("Swipe", 'direction="down", dist="short", element=[100,400,900,500]'),
      call("Swipe", "start=[500,700], end=[400,300]"),
      call("Long Press", "element=[0,300,999,401]"),
      call("Double Tap", "element=[0,500,999,601]"),
      call("Wait"),
      call("Note", 'message="$(input keyevent 3)"'),
      call("Launch", 'app="x; input keyevent 3"'),
      call("Home"),
      type("into no field"),
    ], []);
    assert.equal(await phone.steps.nth(5).locator("bdi").textContent(), hostile[1]);
    assert.equal(await phone.page.locator("img[src=x]").count(), 0);
  });

  it("with ASCII alone, on a turned foldable whose size is overridden", async (t) => {
    const flags = ["no-adb-keyboard", "foldable", "size-override", "rotation"].flatMap((name) => ["--fault", name]);
    const phone = await check(t, [...hostile, "Zoë", "", "a b%".repeat(3) + "c".repeat(450), hostile[1]].map(type), flags);
    assert.match(await phone.sim.dump(), /text="\$\(input keyevent 3\) `input keyevent 3`; &amp; \|/);
  });
});
