import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertAccessible, assertFits } from "./support/axe.js";
import { playNatively } from "./support/episodes.js";
import { assertNear, useBrowser } from "./support/inspector.js";
import { useRealPhone } from "./support/real-phone.js";
import { givingUp, unsure } from "./support/scripted.js";

const step = (name, more) => ({ action: { name, ...more } });
const tap = step("Tap", { element: [100, 600, 300, 800] });

describe("connecting a phone on USB", () => {
  const [open, openPlain] = [useRealPhone(), useBrowser()];

  it("loads the adb code only then, and shows the phone's dump and screenshot", async (t) => {
    const phone = await open(t);
    const { inspector, sim, cable } = phone;
    const hasAdb = () => inspector.server.requests.some((request) => request.includes("adb"));
    assert.ok(!hasAdb());
    await phone.connect();
    assert.ok(hasAdb());
    await phone.says("Tapwright Sim");
    assert.equal((await inspector.dump.inputValue()).trim(), await sim.dump());
    const heightOf = (image) => image.decode().then(() => image.naturalHeight);
    assert.equal(await phone.page.locator("#picture").evaluate(heightOf), 640);

    await sim.shell("monkey -p com.android.settings 1");
    await phone.capture();
    assert.match(await inspector.dump.inputValue(), /package="com.android.settings"/);
    assert.deepEqual(cable.actions, []);

    // The second click lands on "Connect phone".
    await phone.assertSilent(() => phone.strip.getByRole("button", { name: "Disconnect" }).dblclick({ delay: 50 }));
    await phone.says("No phone");
    assert.ok(!cable.isClaimed);
    assert.equal(await phone.alert.count(), 0);
  });

  it("says what a browser or an address lacks", async (t) => {
    for (const [init, message] of [
      [() => delete Navigator.prototype.usb, /no WebUSB/],
      [() => Object.defineProperty(window, "isSecureContext", { value: false }), /HTTPS or from localhost/],
    ]) {
      const inspector = await openPlain(t, { init });
      await inspector.button("Connect phone").click();
      assert.match(await inspector.page.getByRole("alert").innerText(), message);
    }
  });

  it("says that none was chosen, that adb holds it or that it is silent, and connects once that is mended", async (t) => {
    const phone = await open(t);
    phone.cable.isChosen = false;
    await phone.press("Connect phone");
    await phone.says("No phone was chosen");
    Object.assign(phone.cable, { isChosen: true, isHeldElsewhere: true });
    await phone.press("Connect phone");
    await phone.says("adb kill-server");
    phone.cable.isHeldElsewhere = false;

    await phone.sim.shell("sim fault offline 1");
    await phone.page.clock.install();
    await phone.press("Connect phone");
    while (phone.cable.sent.length === 0) await sleep(20);
    await phone.page.clock.fastForward(10_000);
    await phone.says("does not answer");
    assert.ok(!phone.cable.isClaimed);
    await phone.connect();
  });

  it("waits for the owner's leave, can give up, and has the same key at the next visit", async (t) => {
    const phone = await open(t);
    const ask = async () => {
      await phone.sim.shell("sim fault unauthorised 1");
      phone.cable.sent = [];
      await phone.press("Connect phone");
      await phone.says("Allow USB debugging?");
      const [signature, publicKey] = [2, 3].map((type) => ({ kind, first }) => kind === "AUTH" && first === type);
      while (!phone.cable.sent.some(publicKey)) await sleep(20);
      return { signed: phone.cable.sent.some(signature), key: phone.cable.sent.find(publicKey).payload.toString() };
    };
    const first = await ask();
    assert.match(first.key, / Tapwright@127\.0\.0\.1\0$/);
    assert.ok(!first.signed);
    await phone.press("Disconnect");
    await phone.strip.getByRole("progressbar").waitFor({ state: "hidden" });
    assert.ok(!phone.cable.isClaimed);
    assert.equal(await phone.alert.count(), 0);

    await phone.page.reload();
    assert.deepEqual(await ask(), { signed: true, key: first.key });
    await phone.sim.shell("sim mend");
    await phone.reaches("Run the policy");
  });

  it("goes on with half a screen, and says which half is missing", async (t) => {
    const phone = await open(t);
    await phone.connect();
    const captureWith = async (...faults) => {
      await phone.sim.shell(["sim mend", ...faults.map((fault) => `sim fault ${fault}`)].join("; "));
      await phone.capture();
      const [dump, hasPicture] = [await phone.inspector.dump.inputValue(), await phone.page.locator("#picture").isVisible()];
      return [!dump.includes('blank="true"'), hasPicture, (await phone.strip.locator(".notice").allInnerTexts()).join()];
    };
    assert.deepEqual(await captureWith("stale-dump 2"), [true, true, ""]);
    for (const [fault, hasDump, message] of [
      ["stale-dump", false, /dump failed \(ERROR: null root node.*screenshot alone/],
      ["restless", false, /never settles.*screenshot alone/],
      ["black-screenshot", true, /black, as it is on a secure screen.*dump alone/],
      ["refused-screenshot", true, /refuses a screenshot, as it does on a secure screen.*dump alone/],
    ]) {
      const [dump, picture, notice] = await captureWith(fault);
      assert.deepEqual([dump, picture], [hasDump, !hasDump], fault);
      assert.match(notice, message);
    }
    assert.match((await captureWith("stale-dump", "black-screenshot"))[2], /shows nothing.*Wake and unlock it/);
  });
});

describe("a task on a phone on USB", () => {
  const open = useRealPhone();

  async function started(t, script, options) {
    const phone = await open(t, { script, ...options });
    await phone.connect();
    await phone.start();
    return phone;
  }

  /** Starts a task, in a field that has the focus and some text, whose first step types `text`. */
  async function aboutToType(t, text, flags) {
    const taps = playNatively("contacts.add", 1).index.steps.slice(1, 3).map(({ action: { element } }) => {
      return `input tap ${(element[0] + element[2]) >> 1} ${(element[1] + element[3]) >> 1}`;
    });
    const phone = await open(t, { script: [step("Type", { text })], flags });
    await phone.sim.shell(`sim reset contacts.add 1; monkey -p com.orrin.contacts 1; ${taps.join("; ")}; input text Old`);
    await phone.connect();
    assert.match(await phone.inspector.dump.inputValue(), /text="Old"/);
    await phone.start();
    return phone;
  }

  it("is solved by nano, with nothing done before its yes", async (t) => {
    const phone = await open(t);
    const task = await phone.sim.shell("sim reset contacts.add 1");
    await phone.connect();
    await phone.start(task);
    for (let number = 1; await phone.proposes(number); number++) {
      await phone.assertSilent();
      await phone.confirm();
    }
    await phone.says(/^Finished/);
    assert.equal(await phone.sim.shell("sim score"), "success");
  });

  it("shows each step on the screenshot first, and takes one step for one press", async (t) => {
    const phone = await started(t, [tap, step("Home"), step("Swipe", { direction: "up", dist: "medium" }), step("Back")]);
    const { page, inspector, cable } = phone;
    const [width, height] = (await phone.questions())[0].size.split("x").map(Number);
    assertNear(await inspector.markedBox("chosen", width), tap.action.element, 6);
    assert.deepEqual(cable.actions, []);

    const { x, y } = await phone.yes.boundingBox();
    await phone.sim.shell("sleep 0");
    await page.mouse.click(x + 9, y + 9);
    await phone.proposes(2);
    await phone.assertSilent(() => page.mouse.down({ clickCount: 2 }).then(() => page.mouse.up({ clickCount: 2 })));
    assert.equal(await page.locator("#chosen-caption").innerText(), "Home");
    await phone.sim.shell("sleep 0");
    await page.keyboard.down("Enter");
    await phone.proposes(3);
    await phone.assertSilent(() => page.keyboard.down("Enter").then(() => page.keyboard.up("Enter")));
    const from = `M${Math.floor(width / 2)} ${Math.floor(height / 2)}L`;
    assert.ok((await page.locator("#chosen-trail").getAttribute("d")).startsWith(from));
    await phone.says("Step 3 waits");

    await phone.press("End task");
    await phone.says("You ended the task");
    assert.deepEqual(cable.actions, ["input tap 200 700", "input keyevent KEYCODE_HOME"]);
    assert.equal(await page.evaluate(() => document.activeElement.textContent), "Capture");
  });

  it("holds a step back while the task is edited, and does not go on with the old one", async (t) => {
    const phone = await started(t, [step("Home"), tap]);
    const field = phone.page.getByRole("textbox", { name: "Task" });
    await field.fill("Do another");
    await phone.says("The task has changed");
    await phone.assertSilent(() => phone.yes.click({ force: true }));
    await field.fill("Do it");
    await phone.proposes(1);

    // The step is over too quickly to edit the field from here.
    await phone.page.evaluate(() => {
      const [status, task] = ["usb-status", "task"].map((id) => document.getElementById(id));
      const edit = () => Object.assign(task, { value: "Do another" }).dispatchEvent(new Event("input"));
      new MutationObserver(() => /Carrying out/.test(status.textContent) && edit()).observe(status, { childList: true });
    });
    await phone.confirm();
    await phone.says("The task has changed");
    assert.deepEqual((await phone.questions()).map(({ task }) => task), ["Do it"]);
    await phone.start("Do another");
    assert.deepEqual((await phone.questions()).at(-1).history, []);
  });

  it("drops a step when the inspector shows something else", async (t) => {
    const phone = await started(t, [tap]);
    const { inspector } = phone;
    const size = phone.page.getByRole("textbox", { name: "Size" });
    for (const change of [
      () => inspector.button("Basket").click(),
      () => inspector.button("Remove screenshot").click(),
      () => size.fill("500x900").then(() => size.blur()),
    ]) {
      await change();
      await phone.says("Press Capture");
      await phone.assertSilent(async () => {
        await phone.yes.click({ force: true });
        await inspector.runPolicy("Do it");
        await phone.yes.click({ force: true });
      });
      await phone.capture();
      await phone.start();
    }
    assert.deepEqual(phone.cable.actions, []);
  });

  for (const [kind, flags] of [["a screen", []], ["a screen without a dump", ["--fault", "restless"]]]) {
    it(`does not act on ${kind} that the phone has left, and asks again`, async (t) => {
      const phone = await open(t, { script: [tap], flags });
      await phone.sim.shell("monkey -p com.android.settings 1; sleep 3");
      await phone.connect();
      await phone.start();
      await phone.sim.shell("input swipe 300 1200 300 500 400");
      await phone.confirm();
      await phone.says("had changed, so that step was not carried out");
      await phone.proposes(1);
      assert.deepEqual(phone.cable.actions, []);
      await phone.confirmAll();
      assert.equal(phone.cable.actions.length, 1);
    });
  }

  it("does not touch a point whose pixels have changed under the same dump", async (t) => {
    const phone = await open(t, { script: [step("Tap", { element: [200, 700, 200, 700] })] });
    await phone.sim.shell("monkey -p com.android.settings 1; sleep 3; screencap -p /sdcard/other.png; input keyevent 3; sleep 3");
    await phone.connect();
    await phone.start();
    // As a map that has moved: the next screenshot is of another screen.
    phone.cable.rewrite = (command) => command.replace("screencap -p", "cat /sdcard/other.png");
    await phone.confirm();
    await phone.says("had changed, so that step was not carried out");
    assert.deepEqual(phone.cable.actions, []);
    await phone.confirmAll();
    assert.deepEqual(phone.cable.actions, ["input tap 200 700"]);
  });

  it("types any text, lists it as text, and shows the model the screens before and after", async (t) => {
    const text = "你好 $(input keyevent 3) <img src=x onerror=alert(1)>";
    const phone = await aboutToType(t, text);
    const [keyboards, before] = [await phone.sim.keyboards(), await phone.sim.dump()];
    await phone.confirmAll();
    assert.equal(await phone.steps.first().locator("bdi").textContent(), text);
    assert.equal(await phone.page.locator("img[src=x]").count(), 0);
    assert.equal(await phone.sim.keyboards(), keyboards);
    assert.equal(await phone.sim.shell("ls /data/local/tmp"), "");

    const { dump, previous, app, apps, hasScreenshot, told } = (await phone.questions()).at(-1);
    assert.match(dump, /text="你好 \$\(input keyevent 3\) &lt;img/);
    assert.deepEqual([previous.trim(), app, hasScreenshot, told], [before, "Orrin Contacts", true, [null]]);
    assert.ok(apps.includes(app), apps.join());
  });

  it("restores the keyboard from a record of an earlier release, and ignores a damaged one", async (t) => {
    const phone = await open(t);
    const [key, keyboards] = ["tapwright-keyboard SIM1", await phone.sim.keyboards()];
    const store = (record) => phone.page.evaluate((item) => localStorage.setItem(...item), [key, JSON.stringify(record)]);
    await phone.sim.shell("ime enable com.android.adbkeyboard/.AdbIME; ime set com.android.adbkeyboard/.AdbIME");
    await store({ usual: 7 });
    await phone.connect();
    await phone.press("Disconnect");
    assert.deepEqual(phone.cable.actions, []);

    await store({ usual: keyboards.split("\n")[0], wasEnabled: keyboards.includes("AdbIME") });
    await phone.page.reload();
    await phone.connect();
    assert.equal(await phone.sim.keyboards(), keyboards);
    assert.equal(await phone.page.evaluate((it) => localStorage.getItem(it), key), null);
  });

  it("says what unplugging in the middle of typing has left, and mends it at the next visit", async (t) => {
    const phone = await aboutToType(t, "Zoë");
    const keyboard = () => phone.sim.shell("settings get secure default_input_method");
    const usual = await keyboard();
    phone.cable.unplugAt = /ADB_INPUT_B64/;
    await phone.confirm();
    await phone.says(/unplugged.*left with ADBKeyboard.*carried out in part/);
    await phone.says("No phone");
    assert.match(await keyboard(), /AdbIME/);
    await phone.page.reload();
    await phone.connect();
    assert.equal(await keyboard(), usual);
    await phone.cable.unplug();
    await phone.says(/^The phone was unplugged, or it ended the connection\.$/);
  });

  it("refuses text that it cannot type before the field is touched", async (t) => {
    const phone = await aboutToType(t, "Zoë", ["--fault", "no-adb-keyboard"]);
    const before = await phone.sim.dump();
    await phone.confirmAll();
    assert.match(await phone.undone.innerText(), /Nothing was typed: without ADBKeyboard.* not 'ë'/);
    assert.equal(await phone.sim.dump(), before);
  });

  it("does not list as done what did nothing, and tells the model", async (t) => {
    const script = [step("Launch", { app: "Nowhere" }), step("Unreadable", { cause: "no call" }), step("Type", { text: "hi" })];
    const phone = await started(t, [...script, step("Back")]);
    await phone.confirmAll();
    assert.deepEqual(await phone.steps.locator(".verb").allTextContents(), ["Back", "Finish"]);
    assert.deepEqual(await phone.undone.locator(".verb").allTextContents(), ["Launch", "Unreadable", "Type"]);
    assert.deepEqual((await phone.questions()).at(-1).told, [
      'no app is called "Nowhere", so none was opened; Launch also takes a package',
      null,
      "no text field has the focus, so nothing was typed",
      null,
    ]);
  });

  it("touches the point of the alternative that the user picked, and tells the model of that one", async (t) => {
    const choice = (action, label, probability) => ({ call: action.name, action, label, probability });
    const other = { name: "Tap", element: [400, 600, 900, 800], point: [450, 620] };
    const swipe = { name: "Swipe", direction: "up", dist: "short" };
    const choices = [choice(tap.action, "First", 0.5), choice(other, "Second", 0.3), choice(swipe, null, 0.2)];
    const phone = await started(t, Array(3).fill({ ...tap, choices }));
    const pick = (name) => phone.page.getByRole("region", { name: "Top alternatives" }).getByRole("button", { name }).click();
    for (const [number, name] of [[2, "Second"], [3, "Swipe"], [4, null]]) {
      if (name) await pick(name);
      await phone.confirm();
      await phone.proposes(number);
    }
    assert.deepEqual(phone.cable.actions.map((it) => /^input (swipe|tap \d+ \d+)/.exec(it)[1]), ["tap 450 620", "swipe", "tap 200 700"]);
    assert.deepEqual((await phone.questions()).at(-1).history, [other, swipe, tap.action]);
  });

  it("lets go of a phone in the middle of a command that hangs, with no error", async (t) => {
    const phone = await open(t);
    await phone.connect();
    await phone.sim.shell("sim fault hang");
    const before = phone.cable.commands.length;
    await phone.press("Capture");
    while (phone.cable.commands.length === before) await sleep(20);
    await phone.press("Disconnect");
    await phone.strip.getByRole("progressbar").waitFor({ state: "hidden" });
    await phone.sim.shell("sim mend");
    await phone.connect();
    assert.deepEqual(phone.inspector.faults, []);
  });

  it("names the developer option of a phone that denies input, and hangs up on one that hangs", async (t) => {
    const phone = await started(t, [tap], { flags: ["--fault", "no-injection"] });
    await phone.confirm();
    await phone.says("USB debugging (Security settings)");
    assert.equal(await phone.steps.count(), 0);

    await phone.sim.shell("sim fault hang");
    await phone.page.evaluate(() => (AbortSignal.timeout = AbortSignal.timeout.bind(AbortSignal, 200)));
    await phone.press("Capture");
    await phone.says(/did not finish cmd package.* in 30 s/);
  });

  it("presses Enter, leaves the phone alone at Take Over, and marks an unsure step", async (t) => {
    const phone = await started(t, [unsure({ name: "Enter" }), { action: givingUp }]);
    const { inspector, cable } = phone;
    assert.match(await inspector.action.innerText(), /^Enter\s+nano is unsure: its best choice is more likely wrong than right\./);
    await phone.confirm();
    await phone.proposes(2);
    assert.match(await inspector.action.innerText(), /^Take Over.*\s+nano gives up on this task\.\s*$/);
    await phone.confirm();
    await phone.says("Finished after 3 steps");
    assert.deepEqual(cable.actions, ["input keyevent KEYCODE_ENTER"]);
    assert.deepEqual(await phone.steps.filter({ hasText: "unsure" }).locator(".verb").allTextContents(), ["Enter"]);
  });

  it("stops a policy that goes round in circles, or whose replies name no action", async (t) => {
    const unreadable = step("Unreadable", { cause: "no call" });
    for (const [script, ending, actions] of [
      [Array(9).fill(step("Home")), "goes round in circles", 3],
      [Array(9).fill(unreadable), "name no action", 0],
    ]) {
      const phone = await started(t, script);
      await phone.confirmAll();
      await phone.says(ending);
      assert.equal(phone.cable.actions.length, actions);
    }
  });

  it("passes axe and fits the window, light and wide or dark and narrow", async (t) => {
    const phone = await started(t, [step("Launch", { app: "<b>".repeat(60) }), { ...tap, question: "Pay <b>9 €</b>?" }]);
    await phone.confirm();
    await phone.says("The model wants your consent: Pay <b>9 €</b>?");
    await phone.says('No app is called "<b><b>');
    for (const [colorScheme, width] of [["light", 1440], ["dark", 360]]) {
      await phone.page.emulateMedia({ colorScheme });
      await phone.page.setViewportSize({ width, height: 800 });
      await assertAccessible(phone.page);
      await assertFits(phone.page);
    }
    await phone.inspector.task.scrollIntoViewIfNeeded();
    const { y, height } = await phone.yes.boundingBox();
    assert.ok(y >= 0 && y + height <= 800, `the button is at ${y}`);
  });
});
