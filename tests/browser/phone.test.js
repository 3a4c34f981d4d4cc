import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { playNatively, templates } from "./support/episodes.js";
import { assertNear, useBrowser } from "./support/inspector.js";
import { hurry, Phone, skippablePauses, usePhone } from "./support/phone.js";
import { givingUp, unsure, withScript } from "./support/scripted.js";
import { stillBuilding } from "./support/server.js";

const requested = ({ server }, part) => server.requests.some((request) => request.includes(part));

describe("the two views", () => {
  const open = useBrowser();

  it("load the phone only when it is opened, and each keeps its work", async (t) => {
    const inspector = await (await open(t)).ready();
    const [{ page }, phone] = [inspector, new Phone(inspector)];
    const output = await inspector.outputText();
    assert.ok(!requested(inspector, "phone"));

    await page.getByRole("link", { name: "Simulated phone" }).click();
    await phone.reply.waitFor();
    await phone.press("Wait");
    assert.ok(requested(inspector, "pkg/phone") && !requested(inspector, "nano") && !requested(inspector, "model"));
    await inspector.paste("Not meant for the inspector");

    await page.goBack();
    await inspector.ready();
    assert.equal(await inspector.outputText(), output);
    await page.getByRole("link", { name: "Simulated phone" }).click();
    await phone.screen.waitFor();
    await phone.settled();
    assert.equal(await phone.stepCount(), 1);
  });
});

describe("the simulated phone", () => {
  const open = usePhone();

  it("keeps its task in the address", async (t) => {
    const phone = await open(t, { hash: "#phone?task=contacts.add&seed=18446744073709551615" });
    const { index, files } = playNatively("contacts.add", "18446744073709551615");
    assert.equal(await phone.instruction.inputValue(), index.instruction);
    assert.ok(await phone.shows(files["000.png"]));

    await phone.press("Random seed");
    const [seed, instruction] = [await phone.seed.inputValue(), await phone.instruction.inputValue()];
    assert.ok(phone.page.url().endsWith(`#phone?task=contacts.add&seed=${seed}`));
    await phone.page.reload();
    await phone.settled();
    assert.equal(await phone.instruction.inputValue(), instruction);
  });

  it("shows each move before making it, and steps, runs and pauses", async (t) => {
    const phone = await open(t, { init: skippablePauses });
    const { index } = playNatively("contacts.add", 1);
    await phone.start("contacts.add", 1);
    assert.equal(await phone.policy.inputValue(), "expert");

    const firstTap = index.steps.findIndex(({ action }) => action.name === "Tap");
    for (const [number, { reply }] of index.steps.slice(0, firstTap + 1).entries()) {
      if (number > 0) await phone.press("Step");
      await phone.rows.nth(number).waitFor();
      assert.equal(await phone.reply.textContent(), reply);
    }
    const { action, screen, reply } = index.steps[firstTap];
    assertNear(await phone.markedBox(screen), action.element, 5);
    assert.ok((await phone.lines.and(phone.page.locator(".chosen")).innerText()).includes(/\[[\d,]+\]/.exec(reply)[0]));

    await phone.press("Run");
    await phone.rows.nth(firstTap + 1).waitFor();
    await phone.press("Pause");
    const paused = await phone.stepCount();
    await phone.skipPauses();
    assert.equal(await phone.stepCount(), paused);
    assert.equal(await phone.verdict.textContent(), "");

    assert.equal(await phone.runToEnd(), "Success · reward 1");
    assert.equal(await phone.stepCount(), index.steps.length);
    assert.ok(await phone.button("Run").isDisabled());
    await phone.press("Restart");
    assert.equal(await phone.stepCount(), 0);
  });

  it("scores typed words that a template knows", async (t) => {
    const phone = await open(t, { init: hurry });
    const { example } = templates("--template", "contacts.add")[0];
    await phone.select(phone.app, "notes");
    await phone.start(example, 5);
    assert.deepEqual([await phone.app.inputValue(), await phone.template.inputValue()], ["contacts", "contacts.add"]);
    assert.equal(await phone.runToEnd(), "Success · reward 1");
    assert.deepEqual((await phone.save()).index.task, { template: "contacts.add", seed: 5, text: example });
  });

  it("plays the task and the seed on show, even if they were not started", async (t) => {
    const phone = await open(t, { init: hurry });
    await phone.instruction.fill("turn off wifi");
    await phone.seed.fill("4");
    assert.equal(await phone.runToEnd(), "Success · reward 1");
    assert.deepEqual((await phone.save()).index.task, { template: "settings.switch", seed: 4, text: "turn off wifi" });
  });

  it("runs other words unscored, and without the expert", async (t) => {
    const phone = await open(t, { init: hurry });
    await phone.start("Compose a <b>sonata</b>");
    assert.match(await phone.region("Task").innerText(), /unscored: it matches no template/);
    assert.match(await phone.region("Policy").innerText(), /expert needs a template/);
    assert.ok(await phone.button("Run").isDisabled());

    await phone.policy.selectOption("random");
    assert.equal(await phone.runToEnd(), "Unscored · no reward");
    const { instruction, task, reward, played_by } = (await phone.save()).index;
    assert.deepEqual([instruction, task, reward, played_by], ["Compose a <b>sonata</b>", null, null, "random"]);
  });

  it("refuses a bad seed, and keeps the episode", async (t) => {
    const phone = await open(t);
    await phone.press("Wait");
    for (const seed of ["-1", "1.5", "many"]) {
      await phone.start("contacts.add", seed);
      assert.match(await phone.alert.innerText(), /seed must be a whole number/);
    }
    await phone.press("Wait");
    assert.equal(await phone.stepCount(), 2);
  });

  it("starts the task that was asked for once its seed is corrected", async (t) => {
    const phone = await open(t, { hash: "#phone?task=notes.add&seed=four" });
    assert.match(await phone.alert.innerText(), /seed must be a whole number/);
    await phone.seed.fill("4");
    await phone.press("Start");
    assert.equal(await phone.instruction.inputValue(), playNatively("notes.add", 4).index.instruction);

    await phone.seed.fill("five");
    await phone.template.selectOption("notes.move");
    await phone.alert.waitFor();
    await phone.seed.fill("5");
    await phone.press("Start");
    assert.equal(await phone.instruction.inputValue(), playNatively("notes.move", 5).index.instruction);
  });

  it("shows the whole of a long instruction, at any width", async (t) => {
    const phone = await open(t);
    await phone.select(phone.app, "across");
    await phone.select(phone.template, "across.settle_in");
    assert.ok((await phone.instruction.inputValue()).length > 200);
    for (const width of [1440, 390]) {
      await phone.page.setViewportSize({ width, height: 720 });
      await phone.page.waitForFunction((box) => box.scrollHeight <= box.clientHeight, await phone.instruction.elementHandle());
    }
  });

  it("runs at a double click on Run", async (t) => {
    const phone = await open(t);
    await phone.button("Run").dblclick({ delay: 30 });
    assert.ok(await phone.button("Pause").isVisible());
    await phone.rows.nth(2).waitFor();
  });

  for (const [seed, says] of [[10, /Simulated delay.*Press Wait/], [13, /Simulated.*dropped that tap.*Tap again/]]) {
    it(`says that its bad luck on seed ${seed} is simulated, and what to do`, async (t) => {
      const { steps } = playNatively("contacts.add", seed).index;
      const isRetry = ({ action }, at) => JSON.stringify(action) === JSON.stringify(steps[at - 1]?.action);
      const struck = steps.findIndex((step, at) => (seed === 10 ? step.action.name === "Wait" : isRetry(step, at)));
      assert.ok(struck > 0);
      const phone = await open(t, { init: hurry, hash: `#phone?task=contacts.add&seed=${seed}` });
      const notice = phone.region("Phone").getByText(says);
      for (let taken = 1; taken <= struck + 1; taken++) {
        await phone.stepTo(taken);
        assert.equal(await notice.isVisible(), taken === struck, `after step ${taken}`);
      }
    });
  }

  it("ends a loop as a failure, even with the task done", async (t) => {
    const phone = await open(t, { init: hurry });
    await phone.runToEnd();
    await phone.press("Undo");
    for (let presses = 0; presses < 4; presses++) await phone.press("Home");
    assert.equal(await phone.ended(), "Failure · reward 0");
    assert.match(await phone.region("Reply").innerText(), /stopped in a loop after \d+ steps\.\s+Cause\s+Only an episode that finishes/);
    const saved = await phone.save();
    assert.deepEqual([saved.index.ended, saved.index.reward], ["loop", 0]);
    await phone.open(saved);
    assert.match(await phone.region("Replay").innerText(), /stopped in a loop/);
  });

  it("carries out the model's Enter and Take Over, and marks an unsure step, also in the saved file", async (t) => {
    const phone = await open(t, { init: hurry, intercept: withScript([unsure({ name: "Enter" }), { action: givingUp }]) });
    const rows = async () => (await phone.rows.allTextContents()).slice(0, -1).map((row) => row.replace(/\s+/g, " "));
    await phone.policy.selectOption("nano");
    assert.equal(await phone.runToEnd(), "Failure · reward 0");
    assert.deepEqual(await rows(), ["1 Enter unsure nano", `2 Take Over ${givingUp.message} nano`]);
    assert.match(await phone.region("Reply").innerText(), /ended with Take Over after 2 steps/);
    await phone.open(await phone.save());
    assert.deepEqual(await rows(), ["1 Enter unsure", `2 Take Over ${givingUp.message}`]);
  });

  it("says why its bundle could not be had, and starts the same task at the next try", async (t) => {
    let missing = true;
    const intercept = (name, response) => missing && name.startsWith("pkg/phone") && response.writeHead(404).end();
    const phone = await open(t, { intercept, hash: "#phone?task=notes.add&seed=4" });
    assert.match(await phone.alert.innerText(), /pkg\/phone.*could not be downloaded \(HTTP 404\)/);
    missing = false;
    await phone.press("Start");
    await phone.reply.waitFor();
    assert.equal(await phone.alert.count(), 0);
    assert.equal(await phone.instruction.inputValue(), playNatively("notes.add", 4).index.instruction);
  });

  it("lets another policy play while the model's bundle is still being built", async (t) => {
    const intercept = (name, response) => name.startsWith("pkg/nano") && stillBuilding(response);
    const phone = await open(t, { intercept });
    await phone.policy.selectOption("nano");
    await phone.region("Policy").getByText("still being built").waitFor();
    await phone.policy.selectOption("expert");
    await phone.press("Step");
    await phone.rows.filter({ hasText: "expert" }).waitFor();
    assert.equal(await phone.alert.count(), 0);
  });
});
