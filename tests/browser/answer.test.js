import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { button, screenOf } from "./support/dumps.js";
import { assertNear, useBrowser } from "./support/inspector.js";

const task = "open the Wi-Fi settings";
const buttons = screenOf(button("Cancel", "[0,1600][500,1800]"), button("Send", "[500,1600][1000,1800]"));

describe("the policy's answer", () => {
  const open = useBrowser();
  const headline = (inspector) => inspector.action.locator(".headline");

  async function assertGone(inspector) {
    await inspector.action.getByText("The last answer was for another").waitFor();
    await inspector.settled();
    const marks = ".chosen:visible, .choice:visible, #selected-mark:visible, #inspector-view [aria-selected=true]";
    assert.equal(await inspector.page.locator(marks).count(), 0);
    assert.equal(await inspector.status.innerText(), "");
  }

  /** Starts a run whose model does not arrive until `release` is called. */
  async function whileLoading(t) {
    const held = {};
    const asked = new Promise((resolve) => (held.asked = resolve));
    const intercept = (name, response, content) => {
      if (name !== "model/weights.safetensors") return false;
      held.asked(() => response.writeHead(200).end(content));
      return true;
    };
    const inspector = await (await open(t, { intercept })).ready();
    await inspector.startPolicy(task);
    return { inspector, release: await asked };
  }

  it("goes with its marks when anything that it was given changes", async (t) => {
    const inspector = await (await open(t)).ready();
    const size = inspector.page.getByRole("textbox", { name: "Size" });
    for (const change of [
      () => inspector.task.fill("open the Bluetooth settings"),
      () => size.fill("1080x400").then(() => size.press("Enter")),
      () => inspector.button("Settings").click(),
      () => inspector.button("Remove screenshot").click(),
      () => inspector.dump.inputValue().then((xml) => inspector.type(xml.replaceAll("Wi-Fi", "Radio"))),
      () => inspector.button("Basket").click(),
    ]) {
      await inspector.runPolicy(task);
      await headline(inspector).waitFor();
      await change();
      await assertGone(inspector);
    }
  });

  it("stays through a change of format, and comes back with its task", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.runPolicy(task);
    await inspector.chooseFormat("compact");
    assert.match(await inspector.output.locator(".chosen").innerText(), /Wi-Fi/);
    await inspector.task.fill(`${task}?`);
    await assertGone(inspector);
    await inspector.task.fill(task);
    assert.match(await headline(inspector).innerText(), /Wi-Fi/);
  });

  it("is to the task that was run last while the model loaded, which is downloaded once", async (t) => {
    const { inspector, release } = await whileLoading(t);
    await inspector.type(buttons);
    await inspector.startPolicy("tap Cancel");
    await inspector.startPolicy("tap Send");
    release();
    assert.equal(await inspector.policyEnded(), undefined);
    assert.match(await headline(inspector).innerText(), /Send/);
    assert.match(await inspector.action.locator(".reply").innerText(), /element=\[500,799,999,899\]/);
    assert.equal(inspector.server.requests.filter((request) => request.includes("weights")).length, 1);
  });

  it("is not shown for a dump that came while the model loaded", async (t) => {
    const { inspector, release } = await whileLoading(t);
    await inspector.type(buttons);
    release();
    await assertGone(inspector);
  });

  it("gives way to the alternative that the user picks, until the next run", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.type(buttons.replace("Cancel", "Send"));
    await inspector.runPolicy("tap Send");
    const [first, second] = [0, 1].map((place) => inspector.policy.locator(".choice").nth(place));
    const own = await inspector.markedBox("chosen", 1000);
    await second.press("Enter");
    assert.deepEqual([await first.getAttribute("aria-pressed"), await second.getAttribute("aria-pressed")], ["false", "true"]);
    assert.equal(await inspector.action.locator(".reply").innerText(), await second.getAttribute("title"));
    assertNear(await inspector.markedBox("chosen", 1000), own[0] < 250 ? [500, 1600, 1000, 1800] : [0, 1600, 500, 1800], 3);

    await inspector.runPolicy("tap Send");
    assertNear(await inspector.markedBox("chosen", 1000), own, 0);
    assert.equal(await first.getAttribute("aria-pressed"), "true");
  });
});
