import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { middleOf, playNatively } from "./support/episodes.js";
import { assertNear } from "./support/inspector.js";
import { hurry, skippablePauses, usePhone } from "./support/phone.js";

/** The expert's episode on a seed where it needs no swipe, whose length a hand could not match exactly. */
function example() {
  for (let seed = 0; seed < 50; seed++) {
    const episode = playNatively("contacts.add", seed);
    if (episode.index.steps.every(({ action }) => ["Launch", "Tap", "Type", "Finish"].includes(action.name))) {
      return { seed, ...episode };
    }
  }
  throw new Error("The expert swipes or waits on every seed.");
}

/** Without the very pixel, which a hand does not hit. */
const actionsOf = ({ index }) => index.steps.map(({ action }) => ({ ...action, point: undefined }));
const kindsOf = (saved) => actionsOf(saved).map(({ name, direction }) => [name, direction].filter(Boolean).join(" "));

describe("taking over", () => {
  const open = usePhone();

  /** Repeats the expert's episode as a user, tapping with `tap(step)`. */
  async function demonstrate(phone, tap) {
    const expert = example();
    await phone.start("contacts.add", expert.seed);
    for (const step of expert.index.steps) {
      const { name, app, text } = step.action;
      if (name === "Launch") await phone.page.getByRole("combobox", { name: "App to launch" }).selectOption(app);
      if (name === "Tap") await tap(step);
      else if (name === "Type") await phone.page.keyboard.type(text);
      else await phone.button(name).press("Enter");
      await phone.settled();
    }
    assert.equal(await phone.ended(), "Success · reward 1");
    return { expert, saved: await phone.save() };
  }

  it("by mouse gives a demonstration that replays", async (t) => {
    const phone = await open(t);
    const click = async (step) => phone.page.mouse.click(...(await phone.spot(middleOf(step))));
    const { expert, saved } = await demonstrate(phone, click);
    assert.deepEqual(actionsOf(saved), actionsOf(expert));
    assert.deepEqual([saved.name, saved.index.played_by], [`contacts.add-${expert.seed}.zip`, "user"]);

    await phone.press("Restart");
    await phone.open(saved);
    assert.match(await phone.region("Replay").innerText(), /Played by\s+user/);
    assert.equal(await phone.verdict.innerText(), "Success · reward 1");
    for (const { reply, screenshot } of saved.index.steps) {
      assert.equal(await phone.reply.textContent(), reply);
      assert.ok(await phone.shows(expert.files[screenshot]));
      await phone.keys("ArrowRight");
    }
  });

  it("touches the pixel under the pointer, and draws the dot there", async (t) => {
    const { seed, index } = example();
    const phone = await open(t, { init: hurry, hash: `#phone?task=contacts.add&seed=${seed}` });
    const at = index.steps.findLastIndex(({ action }) => action.name === "Type") - 1;
    await phone.stepTo(at);
    const { action, screen } = index.steps[at];
    const [left, top, right, bottom] = action.element;
    const point = [left + (right - left) / 5, top + (bottom - top) / 3];
    await phone.page.mouse.click(...(await phone.spot([point[0] / screen.width, point[1] / screen.height])));
    await phone.settled();

    const touch = (await phone.save()).index.steps[at].action;
    assert.deepEqual(touch.element, action.element);
    assertNear(touch.point, point, 6);
    await phone.rows.nth(at).click();
    assertNear(await phone.markedPoint(screen), touch.point, 6);
  });

  it("by keyboard alone fulfils a task", async (t) => {
    const phone = await open(t);
    const aimed = phone.lines.and(phone.page.locator("[aria-selected=true]"));
    const { expert, saved } = await demonstrate(phone, async ({ reply, label }) => {
      await phone.screen.focus();
      const [box] = /\[[\d,]+\]/.exec(reply);
      for (let left = await phone.lines.count(); left > 0; left--) {
        await phone.keys("ArrowDown");
        if ((await aimed.innerText()).includes(box)) break;
      }
      assert.ok((await phone.page.locator("#aim").textContent()).includes(label));
      await phone.keys("Enter");
    });
    assert.deepEqual(actionsOf(saved), actionsOf(expert));
  });

  it("has a key for every touch, also where there is no element", async (t) => {
    const phone = await open(t);
    await phone.screen.focus();
    await phone.keys("Shift+ArrowLeft", "Shift+ArrowRight");
    const point = (await phone.page.locator("#aim").textContent()).match(/\d+/g).map(Number);
    for (const key of ["Shift+Enter", "Escape", "PageDown", "PageUp", "Shift+PageDown", "Shift+PageUp"]) {
      await phone.keys(key);
    }
    const saved = await phone.save();
    assert.deepEqual(kindsOf(saved), ["Long Press", "Back", "Swipe up", "Swipe down", "Swipe left", "Swipe right"]);
    assertNear(point, [saved.index.end.screen.width / 2, saved.index.end.screen.height / 2], 1);
  });

  it("turns holding, dragging, the wheel and the buttons into actions", async (t) => {
    const phone = await open(t);
    const { mouse } = phone.page;
    const drag = async (from, to) => {
      await mouse.move(...(await phone.spot(from)));
      await mouse.down();
      await mouse.move(...(await phone.spot(to)), { steps: 3 });
      await mouse.up();
      await phone.settled();
    };
    await mouse.click(...(await phone.spot([0.5, 0.5])), { delay: 700 });
    await phone.press("Back");
    await phone.press("Home");
    await drag([0.5, 0.8], [0.52, 0.01]);
    await drag([0.3, 0.5], [0.55, 0.5]);
    await mouse.wheel(0, -100);
    await phone.rows.nth(6).waitFor();
    await phone.press("Wait");
    await phone.page.getByRole("textbox", { name: "Message" }).fill('<b>"42"</b>');
    await phone.press("Finish");

    assert.equal(await phone.ended(), "Failure · reward 0");
    assert.ok((await phone.rows.nth(7).innerText()).includes('<b>"42"</b>'));
    const saved = await phone.save();
    const kinds = ["Long Press", "Back", "Home", "Swipe up", "Swipe right", "Swipe down", "Wait", "Finish"];
    assert.deepEqual(kindsOf(saved), kinds);
    const [up, right, , , finish] = actionsOf(saved).slice(3);
    assert.deepEqual([up.dist, right.dist, finish.message], ["long", "short", '<b>"42"</b>']);
  });

  it("works by touch on a narrow screen", async (t) => {
    const phone = await open(t, { hasTouch: true, isMobile: true, viewport: { width: 390, height: 800 } });
    await phone.page.touchscreen.tap(...(await phone.spot([0.5, 0.5])));
    await phone.rows.nth(1).waitFor();
    const browser = await phone.page.context().newCDPSession(phone.page);
    const finger = async (type, share) => {
      const [x, y] = share ? await phone.spot(share) : [];
      await browser.send("Input.dispatchTouchEvent", { type, touchPoints: share ? [{ x, y }] : [] });
    };
    await finger("touchStart", [0.5, 0.7]);
    await finger("touchMove", [0.5, 0.4]);
    await finger("touchEnd");
    await phone.rows.nth(2).waitFor();
    await finger("touchStart", [0.5, 0.5]);
    await phone.page.locator("#handset.held").waitFor({ state: "attached" });
    await finger("touchEnd");
    await phone.rows.nth(3).waitFor();
    assert.deepEqual(kindsOf(await phone.save()), ["Tap", "Swipe up", "Long Press"]);
  });

  for (const [width, height, by] of [[390, 720, "finger"], [390, 720, "wheel"], [1366, 650, "wheel"]]) {
    it(`lets a ${by} scroll a page of ${width} × ${height} while the policy runs`, async (t) => {
      const phone = await open(t, { viewport: { width, height }, hasTouch: by === "finger", init: skippablePauses });
      const { page } = phone;
      await phone.button("Run").click();
      await phone.screen.evaluate((screen) => screen.scrollIntoView({ block: "nearest" }));
      const [{ x, y }, before] = [await phone.screen.boundingBox(), await page.evaluate(() => scrollY)];
      const browser = await page.context().newCDPSession(page);
      if (by === "wheel") await page.mouse.move(x + 100, y + 300).then(() => page.mouse.wheel(0, 100));
      else {
        for (const [type, up] of [["touchStart", 0], ["touchMove", 50], ["touchMove", 150], ["touchEnd"]]) {
          const touchPoints = up === undefined ? [] : [{ x: x + 100, y: y + 300 - up }];
          await browser.send("Input.dispatchTouchEvent", { type, touchPoints });
        }
      }
      await page.waitForFunction((from) => scrollY > from, before);
      await phone.skipPauses();
      assert.equal(await phone.ended(), "Success · reward 1");
      assert.equal((await phone.save()).index.played_by, "expert");
    });
  }

  it("stops a running policy, which carries on when the phone is handed back", async (t) => {
    const phone = await open(t, { init: skippablePauses });
    await phone.press("Run");
    await phone.rows.nth(2).waitFor();
    await phone.press("Home");
    const taken = await phone.stepCount();
    await phone.skipPauses();
    assert.equal(await phone.stepCount(), taken);
    assert.equal((await phone.save()).index.reward, null);

    assert.equal(await phone.runToEnd(), "Success · reward 1");
    assert.equal((await phone.save()).index.played_by, "expert+user");
  });

  it("keeps every episode with unsaved steps of the user's, and asks before the page is left", async (t) => {
    const phone = await open(t);
    const warns = () => phone.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    assert.ok(!(await warns()));
    for (const [seed, button] of [[1, "Back"], [2, "Home"], [3, "Wait"]]) {
      await phone.start("contacts.add", seed);
      await phone.press(button);
    }
    await phone.start("notes.add", 4);
    await phone.start("notes.add", 5);

    const asked = phone.page.waitForEvent("dialog");
    await phone.page.evaluate(() => void setTimeout(() => location.reload()));
    assert.equal((await asked).type(), "beforeunload");
    await (await asked).dismiss();

    for (const expected of [["contacts.add-3.zip", ["Wait"]], ["contacts.add-2.zip", ["Home"]]]) {
      const rescued = await phone.save("Save your last episode");
      assert.deepEqual([rescued.name, kindsOf(rescued)], expected);
    }
    await phone.press("Discard");
    assert.ok(await phone.button("Save your last episode").isHidden());
    assert.ok(!(await warns()));
    await phone.press("Wait");
    assert.ok(await warns());
    await phone.save();
    assert.ok(!(await warns()));
  });

  it("undoes a step, even the last one, and never acts on an earlier screen", async (t) => {
    const phone = await open(t, { init: hurry });
    const expert = playNatively("contacts.add", 2);
    await phone.start("contacts.add", 2);
    await phone.press("Finish");
    assert.equal(await phone.ended(), "Failure · reward 0");
    assert.equal((await phone.facts("Reply")).Cause, `${playNatively("contacts.add", 2, "noop").index.cause}.`);

    await phone.press("Undo");
    await phone.press("Wait");
    await phone.rows.first().click();
    assert.ok(await phone.shows(expert.files["000.png"]));
    await phone.screen.click();
    assert.deepEqual([await phone.stepCount(), await phone.timeline.inputValue()], [1, "1"]);

    await phone.press("Undo");
    await phone.runToEnd();
    assert.deepEqual((await phone.save()).index, expert.index);
  });
});
