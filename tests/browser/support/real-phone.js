// A phone on USB as a user meets it in the inspector.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { useBrowser } from "./inspector.js";
import { withScript } from "./scripted.js";
import { SimPhone } from "./sim-phone.js";
import { recordSteps } from "./steps.js";
import { Cable } from "./usb.js";

export class RealPhone {
  constructor(inspector, sim, cable) {
    Object.assign(this, { inspector, sim, cable, page: inspector.page });
    this.strip = this.page.getByRole("group", { name: "Real phone" });
    this.alert = this.strip.getByRole("alert");
    this.yes = this.strip.getByRole("button", { name: /^(Do it on the phone|Go on)$/ });
    this.steps = this.page.getByRole("region", { name: "Done on the phone" }).getByRole("listitem");
    this.undone = this.page.getByRole("region", { name: "Had no effect" }).getByRole("listitem");
  }

  says(text) {
    return this.strip.getByText(text).waitFor();
  }

  press(name) {
    return this.strip.getByRole("button", { name, exact: true }).click();
  }

  /** Waits for `text`, and fails with the page's message if there is one instead. */
  async reaches(text) {
    const alerts = this.page.getByRole("alert");
    await this.strip.getByText(text).or(alerts).first().waitFor();
    assert.deepEqual(await alerts.allTextContents(), []);
  }

  async connect() {
    await this.press("Connect phone");
    await this.reaches("Run the policy");
  }

  async capture() {
    await this.sim.shell("sleep 0");
    await this.press("Capture");
    await this.strip.getByRole("progressbar").waitFor({ state: "hidden" });
  }

  /** Waits for the proposal of this step, and gives true, or for the end of the task. */
  async proposes(step) {
    await this.reaches(new RegExp(`^(Step ${step} waits|Finished|Stopped)`));
    return this.yes.isVisible();
  }

  async start(task = "Do it") {
    await this.inspector.startPolicy(task);
    return this.proposes(1);
  }

  async confirm() {
    // The simulator would take the time since the last capture for a Wait.
    await this.sim.shell("sleep 0");
    await this.yes.click();
  }

  /** Confirms every step, from one that is proposed. */
  async confirmAll() {
    for (let step = (await this.steps.or(this.undone).count()) + 1; await this.proposes(step); step++) await this.confirm();
  }

  /** Fails if the page sends the phone any command during `work` or just after it. */
  async assertSilent(work = () => undefined) {
    const before = this.cable.commands;
    await work();
    await sleep(150);
    assert.deepEqual(this.cable.commands, before);
  }

  /** What a scripted model was shown at each of its turns. */
  questions() {
    return this.page.evaluate(() => window.steps.map(({ decision }) => decision.shown));
  }
}

/** Like `useBrowser`, with a phone plugged in. `script` is the decisions of a model that takes the place of `nano`. */
export function useRealPhone() {
  const open = useBrowser();
  return async (test, { script, flags = [], ...options } = {}) => {
    const intercept = script && withScript(script);
    const sim = await SimPhone.start(test, ...flags);
    let cable;
    const prepare = async (page) => (cable = await Cable.plug(page, sim));
    const inspector = await open(test, { intercept, prepare, init: recordSteps, ...options });
    test.after(() => cable.release());
    return new RealPhone(await inspector.ready(), sim, cable);
  };
}
