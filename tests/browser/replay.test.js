import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { strToU8 } from "fflate";
import { button, screenOf } from "./support/dumps.js";
import { pack, playNatively } from "./support/episodes.js";
import { assertNear, useBrowser } from "./support/inspector.js";
import { Phone, usePhone } from "./support/phone.js";

async function drop(page, { name, buffer }) {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      return transfer;
    },
    [name, buffer.toString("base64")],
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
}

describe("an episode dropped on the inspector", () => {
  const open = useBrowser();

  it("opens on the phone, and leaves the dump alone", async (t) => {
    const inspector = await (await open(t)).ready();
    const [phone, output] = [new Phone(inspector), await inspector.outputText()];
    const episode = playNatively("contacts.add", 3);
    await drop(inspector.page, episode);
    await phone.region("Replay").getByText(episode.index.instruction).waitFor();
    await phone.settled();
    assert.equal(await phone.reply.textContent(), episode.index.steps[0].reply);

    await inspector.page.getByRole("link", { name: "Inspector" }).click();
    await inspector.ready();
    assert.equal(await inspector.outputText(), output);
    await inspector.page.getByRole("link", { name: "Simulated phone" }).click();
    await phone.region("Replay").waitFor();
  });
});

describe("replay", () => {
  const open = usePhone();

  it("shows each step of the native program's episode, by key, slider and list", async (t) => {
    const phone = await open(t);
    const episode = playNatively("contacts.add", 3);
    const { steps, end } = episode.index;
    await phone.open(episode);
    assert.match(await phone.region("Replay").innerText(), /contacts\.add\s+Seed\s+3\s+Played by\s+expert/);
    assert.equal(await phone.verdict.innerText(), "Success · reward 1");
    assert.equal(await phone.stepCount(), steps.length);

    for (const { reply, screenshot, screen, action, label } of steps) {
      assert.equal(await phone.reply.textContent(), reply);
      assert.ok(await phone.shows(episode.files[screenshot]));
      if (action.name === "Tap") {
        assertNear(await phone.markedBox(screen), action.element, 5);
        assert.ok((await phone.region("Pruned XML").locator(".chosen").innerText()).includes(label));
      }
      await phone.keys("ArrowRight");
    }
    assert.ok(await phone.shows(episode.files[end.screenshot]));

    await phone.timeline.fill("2");
    assert.equal(await phone.reply.textContent(), steps[2].reply);
    await phone.rows.nth(1).click();
    assert.equal(await phone.reply.textContent(), steps[1].reply);
    await phone.keys("ArrowUp", "ArrowLeft");
    await phone.screen.click();
    assert.equal(await phone.reply.textContent(), steps[0].reply);
  });

  it("shows why a saved episode failed; for a file that does not say, only if its screens come again", async (t) => {
    const phone = await open(t);
    await phone.press("Wait");
    await phone.press("Finish");
    const saved = await phone.save();
    await phone.open(saved);
    assert.match(saved.index.cause, /^Orrin Contacts: /);
    const findings = { Ending: "It finished after 2 steps.", Cause: `${saved.index.cause}.`, Changes: "Nothing was changed." };
    const facts = { File: saved.name, Template: "contacts.add", Seed: "0", "Played by": "user", ...findings };
    assert.deepEqual(await phone.facts("Replay"), facts);
    await phone.rows.last().click();
    assert.deepEqual(await phone.facts("Reply"), findings);

    const older = { ...saved.index, cause: undefined, cause_kind: undefined };
    await phone.open({ name: "older.zip", buffer: pack({ files: saved.files, index: older }) });
    assert.deepEqual(await phone.facts("Replay"), { ...facts, File: "older.zip" });

    const index = { ...older, task: { ...older.task, seed: 9 } };
    await phone.open({ name: "other.zip", buffer: pack({ files: saved.files, index }) });
    const { File, Ending, Cause, Changes } = await phone.facts("Replay");
    assert.deepEqual([File, Ending, Cause, Changes], ["other.zip", findings.Ending, undefined, "The file records none."]);
  });

  it("refuses a damaged or foreign file, and loses neither the replay nor the live episode", async (t) => {
    const phone = await open(t);
    const episode = playNatively("contacts.add", 3);
    const { files, index, buffer } = episode;
    await phone.press("Wait");
    await phone.open(episode);
    await phone.keys("ArrowRight");

    for (const [content, cause] of [
      [Buffer.from(screenOf(button("A dump"))), /Not an episode/],
      [buffer.subarray(0, buffer.length / 2), /cut off/],
      [pack({ files: { "notes.txt": strToU8("Milk") } }), /Not an episode/],
      [pack({ files, index: { ...index, version: 99 } }), /version 99.*update Tapwright/],
      [pack({ files: { ...files, "001.png": files["001.png"].subarray(0, 200) } }), /001\.png .* damaged/],
    ]) {
      await drop(phone.page, { name: "<i>mine</i>.bin", buffer: content });
      await phone.settled();
      assert.match(await phone.alert.innerText(), /“<i>mine<\/i>\.bin” could not be opened/);
      assert.match(await phone.alert.innerText(), cause);
      assert.equal(await phone.reply.textContent(), index.steps[1].reply);
    }

    await phone.press("Back to the phone");
    await phone.press("Wait");
    assert.deepEqual([await phone.stepCount(), await phone.alert.count()], [2, 0]);
  });

  it("keeps a file's text as text, and draws a screen that has no screenshot", async (t) => {
    const phone = await open(t);
    const { index } = playNatively("contacts.add", 3);
    const markup = "<img src=x onerror=alert(1)>";
    const screen = { dump: "a.xml", screenshot: null, screen: { width: 1080, height: 2400 }, app: markup };
    const step = { ...index.steps[0], ...screen, reply: markup, label: markup, action: { name: "Type", text: markup } };
    const changes = { instruction: markup, played_by: markup, steps: [step], end: screen, ended: null, reward: null };
    const files = { "a.xml": strToU8(screenOf(button(markup))) };
    await phone.open({ name: "odd.zip", buffer: pack({ files, index: { ...index, ...changes } }) });

    for (const region of ["Replay", "Phone", "Reply", "Steps", "Pruned XML"]) {
      assert.ok((await phone.region(region).innerText()).includes(markup), region);
    }
    assert.equal(await phone.page.locator("img[src=x]").count(), 0);
    assert.equal(await phone.verdict.innerText(), "Unfinished · no reward");
  });
});
