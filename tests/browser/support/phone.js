// The phone's view as a user meets it.

import { readFile } from "node:fs/promises";
import { unpack } from "./episodes.js";
import { useBrowser } from "./inspector.js";

export class Phone {
  constructor(inspector) {
    const { page, server } = inspector;
    this.page = page;
    this.server = server;
    this.drop = (...files) => inspector.drop(...files);
    this.screen = page.getByRole("application", { name: "Phone screen" });
    this.app = page.getByRole("combobox", { name: "App", exact: true });
    this.language = page.getByRole("combobox", { name: "Language" });
    this.template = page.getByRole("combobox", { name: "Template" });
    this.instruction = page.getByRole("textbox", { name: "Instruction" });
    this.seed = page.getByRole("textbox", { name: "Seed" });
    this.policy = page.getByRole("combobox", { name: "Policy" });
    this.timeline = page.getByRole("slider", { name: "Timeline" });
    this.verdict = page.getByRole("status", { name: "Verdict" });
    this.reply = this.region("Reply").locator("pre");
    this.lines = this.region("Pruned XML").getByRole("option");
    /** One for each step, and a last one for the screen after them. */
    this.rows = this.region("Steps").getByRole("option");
    this.alert = page.getByRole("alert");
  }

  region(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Waits until the page shows the outcome of everything that was done to it. */
  async settled() {
    await this.page.locator("#handset[aria-busy=false]").waitFor({ state: "attached" });
  }

  /** Ends the pause before the policy's next move, and takes out all later ones. The page needs `skippablePauses`. */
  async skipPauses() {
    await this.page.evaluate(() => window.skipPauses());
    await this.settled();
  }

  async press(name) {
    await this.button(name).click();
    await this.settled();
  }

  async select(list, value) {
    await list.selectOption(value);
    await this.settled();
  }

  /** Gives paths to the file picker of a button. */
  async choose(button, paths) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await chooser.setFiles(paths);
  }

  /** Waits until a task of this template is on the phone, or of any template if only an app's id is given. */
  async startedOn(name) {
    await this.page.waitForURL(({ hash }) => hash.startsWith(`#phone?task=${name}`));
    await this.settled();
  }

  /** What a region's list of terms says, by term. */
  async facts(region) {
    const pairs = (terms) => terms.map((term) => [term.innerText, term.nextElementSibling.innerText]);
    return Object.fromEntries(await this.region(region).getByRole("term").evaluateAll(pairs));
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  /** `task` is an instruction, or a template's name. */
  async start(task, seed = 0) {
    await this.seed.fill(String(seed));
    await this.instruction.fill(task);
    await this.instruction.press("Enter");
    await this.settled();
  }

  /** Lets the policy play until the episode has this many steps. */
  async stepTo(count) {
    for (let taken = await this.stepCount(); taken < count; taken++) {
      await this.press("Step");
      await this.rows.nth(taken + 1).waitFor();
    }
  }

  async stepCount() {
    return (await this.rows.count()) - 1;
  }

  /** Waits for the episode's end, and returns the verdict. */
  async ended() {
    await this.verdict.filter({ hasText: "reward" }).waitFor();
    await this.settled();
    return this.verdict.innerText();
  }

  async runToEnd() {
    await this.button("Run").click();
    return this.ended();
  }

  /** The saved file: its `name` and `buffer`, and what `unpack` finds in it. */
  async save(button = "Save episode") {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    const buffer = await readFile(await download.path());
    return { name: download.suggestedFilename(), buffer, ...unpack(buffer) };
  }

  async open({ name, buffer }) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Open episode").click()]);
    await chooser.setFiles({ name, buffer, mimeType: "application/zip" });
    await this.settled();
  }

  /** Where in the window a point of the screen is, given in shares of the screen's sides. */
  async spot([across, down]) {
    await this.screen.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await this.screen.boundingBox();
    return [x + across * width, y + down * height];
  }

  /** The box of the policy's mark, in the pixels of a screen of this size. */
  async markedBox({ width }) {
    const [frame, box] = [await this.screen.boundingBox(), await this.page.locator("#move-mark").boundingBox()];
    const [left, top] = [box.x - frame.x, box.y - frame.y];
    return [left, top, left + box.width, top + box.height].map((edge) => (edge * width) / frame.width);
  }

  /** The middle of that mark's dot. */
  async markedPoint({ width }) {
    const [frame, mark] = [await this.screen.boundingBox(), this.page.locator("#move-mark")];
    const { x, y } = await mark.boundingBox();
    const offsets = (it) => ["left", "top"].map((side) => Number.parseFloat(getComputedStyle(it, "::after")[side]));
    const [across, down] = await mark.evaluate(offsets);
    return [x + across - frame.x, y + down - frame.y].map((at) => (at * width) / frame.width);
  }

  /** Whether the screenshot on show has just the pixels of this PNG file. */
  shows(png) {
    return this.screen.locator("img").evaluate(async (image, base64) => {
      const pixels = async (source) => {
        const bitmap = await createImageBitmap(source);
        const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
        context.drawImage(bitmap, 0, 0);
        return context.getImageData(0, 0, bitmap.width, bitmap.height).data;
      };
      await image.decode();
      const file = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
      const [shown, expected] = [await pixels(image), await pixels(file)];
      return shown.length === expected.length && shown.every((value, index) => value === expected[index]);
    }, Buffer.from(png).toString("base64"));
  }
}

/** Runs in the page before its script, and takes out the pause in which a person reads each move. */
export function hurry() {
  const wait = window.setTimeout;
  window.setTimeout = (work) => wait(work, 0);
}

/** Like `hurry`, but only from the moment of `Phone.skipPauses`. */
export function skippablePauses() {
  const [wait, cancel, pending] = [window.setTimeout, window.clearTimeout, new Map()];
  window.setTimeout = (work, delay) => {
    const timer = wait(() => pending.delete(timer) && work(), delay);
    pending.set(timer, work);
    return timer;
  };
  window.clearTimeout = (timer) => void (pending.delete(timer) || cancel(timer));
  window.skipPauses = () => {
    window.setTimeout = (work) => wait(work, 0);
    for (const [timer, work] of pending) if (pending.delete(timer)) work();
  };
}

/** Like `useBrowser`, with the page opened on the phone's view. */
export function usePhone(launchOptions) {
  const open = useBrowser(launchOptions);
  return async (test, options) => {
    const phone = new Phone(await open(test, { hash: "#phone", ...options }));
    await phone.settled();
    return phone;
  };
}
