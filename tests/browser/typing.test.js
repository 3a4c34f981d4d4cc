import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { assertAccessible } from "./support/axe.js";
import { playNatively } from "./support/episodes.js";
import { hurry, usePhone } from "./support/phone.js";

describe("typing on the simulated phone", () => {
  const open = usePhone();

  /** Opens a phone whose policy is about to type `text` into an empty field, at step `at`. */
  async function inField(t) {
    const { steps } = playNatively("contacts.add", 1).index;
    const at = steps.findIndex(({ action }) => action.name === "Type");
    const phone = await open(t, { init: hurry, hash: "#phone?task=contacts.add&seed=1" });
    await phone.stepTo(at);
    const taken = async () => (await phone.save()).index.steps.slice(at).map(({ action }) => action.text ?? action.name);
    return { phone, at, text: steps[at].action.text, taken };
  }

  it("goes to the field after a click on Undo, spaces included", async (t) => {
    const { phone, taken } = await inField(t);
    await phone.screen.focus();
    await phone.page.keyboard.type("wrong");
    await phone.button("Undo").click();
    await phone.page.keyboard.type(" two more words");
    assert.deepEqual(await taken(), [" two more words"]);
    // The focus is on "Save" now.
    await phone.page.keyboard.type(", and on");
    assert.deepEqual(await taken(), [" two more words, and on"]);
  });

  it("edits the text that the field has, one character at a time", async (t) => {
    const { phone, at, text, taken } = await inField(t);
    await phone.stepTo(at + 1);
    await phone.screen.focus();
    await phone.keys("Backspace");
    assert.deepEqual(await taken(), [text, text.slice(0, -1)]);
    await phone.screen.focus();
    await phone.page.keyboard.type("o");
    await phone.page.keyboard.insertText("😀é");
    await phone.keys("Backspace", "Backspace", "!");
    assert.deepEqual(await taken(), [text, `${text.slice(0, -1)}o!`]);

    // Before the page knows the field that the step leads to.
    await phone.button("Wait").click();
    await phone.keys("Backspace");
    assert.deepEqual((await taken()).slice(2), ["Wait", `${text.slice(0, -1)}o`]);
    await phone.screen.focus();
    await phone.keys("ControlOrMeta+a", "Z");
    assert.deepEqual((await taken()).slice(2), ["Wait", "Z"]);
  });

  it("has digits, Shift, Backspace and Enter on the phone's keyboard", async (t) => {
    const { phone, taken } = await inField(t);
    const keyboard = phone.page.getByRole("group", { name: "Keyboard" });
    for (const name of ["Shift", "R", "2", "d", "x", "Backspace", "Space", "Shift", "!"]) {
      await keyboard.getByRole("button", { name, exact: true }).click();
    }
    await assertAccessible(phone.page);
    await phone.press("Enter");
    assert.deepEqual(await taken(), ["R2d !", "Enter"]);
    assert.ok(await keyboard.isHidden());
  });

  it("records nothing while no field has the focus, and says so", async (t) => {
    const phone = await open(t);
    await phone.press("Wait");
    await phone.page.keyboard.type("a b c");
    await phone.page.getByRole("textbox", { name: "Text to type" }).fill("words");
    await phone.settled();
    assert.match(await phone.alert.innerText(), /No field has the focus/);
    assert.equal(await phone.stepCount(), 1);
  });
});
