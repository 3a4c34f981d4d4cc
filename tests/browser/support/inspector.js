// The page as a user meets it: controls are found by their accessible names.

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { dist, launch } from "./environment.js";
import { serve } from "./server.js";

/** Only there to end a hung test: a software adapter on a busy machine takes long to compile its shaders. */
const patience = 180_000;

/** Runs in the page before its script. The phone's opening episode then waits for a click, and the expert is chosen. */
export function savingData() {
  Object.defineProperty(navigator.connection, "saveData", { value: true });
}

export class Inspector {
  /**
   * Serves the page and opens it. `intercept` goes to the server, `init` runs before the page's script, and `prepare`
   * is given the tab before it is opened. Without `serviceWorkers: "allow"` it is a browser that has none.
   * Without `saveData: false` it is `savingData`.
   */
  static async open(browser, { intercept, init, prepare, hash = "", saveData = true, ...contextOptions } = {}) {
    const server = await serve(dist(), intercept);
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...contextOptions });
    context.setDefaultTimeout(patience);
    // Playwright's own way to block them would still let the page download its offline copy.
    if (contextOptions.serviceWorkers !== "allow") {
      await context.addInitScript(() => delete Navigator.prototype.serviceWorker);
    }
    if (saveData) await context.addInitScript(savingData);
    if (init) await context.addInitScript(init);
    const inspector = new Inspector(await context.newPage(), server);
    await prepare?.(inspector.page);
    await inspector.page.goto(server.address + hash);
    return inspector;
  }

  constructor(page, server) {
    this.page = page;
    this.server = server;
    /** Uncaught exceptions and breaches of the content security policy. */
    this.faults = [];
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) this.faults.push(message.text());
    });

    this.input = page.getByRole("region", { name: "Input" });
    this.dump = page.getByRole("textbox", { name: "XML dump" });
    this.output = page.getByRole("region", { name: "Pruned output" });
    this.lines = this.output.getByRole("option");
    this.tree = page.getByRole("tree");
    this.nodes = this.tree.getByRole("treeitem");
    this.screen = page.getByRole("region", { name: "Screen" }).getByRole("img");
    this.details = page.getByRole("region", { name: "Selected node" });
    this.policy = page.getByRole("region", { name: "Policy" });
    this.task = page.getByRole("textbox", { name: "Task" });
    this.action = page.getByRole("region", { name: "Action" });
    this.status = page.locator("#policy-status");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Waits for the sample that the page opens with. */
  async ready() {
    await this.lines.first().waitFor();
    return this;
  }

  /** Waits until the views show the current input. */
  async settled() {
    await this.page.locator("#output[aria-busy=false]").waitFor({ state: "attached" });
  }

  async type(text) {
    await this.dump.fill(text);
    await this.settled();
  }

  /** Through the real clipboard, into whatever has the focus. */
  async paste(text) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
    await this.page.keyboard.press("ControlOrMeta+V");
    await this.settled();
  }

  /** Picks files after clearing the page, so that whatever shows next comes from them. */
  async openFiles(...files) {
    await this.button("Clear").click();
    await this.settled();
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Open files").click()]);
    await chooser.setFiles(files);
    await this.nodes.or(this.input.getByRole("alert")).first().waitFor();
    await this.settled();
  }

  /** Through the "Add screenshot" button, by keyboard. */
  async addScreenshot(picture) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button("Add screenshot").press("Enter")]);
    await chooser.setFiles(picture);
    await this.input.getByText(picture.name).waitFor();
  }

  /** As the browser gets them from a file manager, so folders work too. */
  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 700, y: 20, data });
    }
  }

  async chooseFormat(format) {
    await this.page.getByRole("combobox", { name: "Format" }).selectOption(format);
    await this.settled();
  }

  async outputText() {
    return (await this.lines.allTextContents()).map((line) => `${line}\n`).join("");
  }

  async chooseBackend(label) {
    await this.page.getByRole("combobox", { name: "Run on" }).selectOption({ label });
  }

  async startPolicy(task) {
    await this.task.fill(task);
    await this.button("Run policy").click();
  }

  /** Waits for the end of a run, and returns its error, if any. */
  async policyEnded() {
    await this.page.locator("#run[aria-disabled=false]").waitFor();
    return (await this.policy.getByRole("alert").allTextContents())[0];
  }

  async runPolicy(task) {
    await this.startPolicy(task);
    assert.equal(await this.policyEnded(), undefined);
  }

  /** The box of the `hovered`, `selected` or `chosen` mark, in the pixels of a screen this wide. */
  async markedBox(mark, screenWidth) {
    const [frame, box] = [await this.screen.boundingBox(), await this.page.locator(`#${mark}-mark`).boundingBox()];
    const [left, top] = [box.x - frame.x, box.y - frame.y];
    return [left, top, left + box.width, top + box.height].map((edge) =>
      Math.round((edge * screenWidth) / frame.width),
    );
  }

  /** A click's or a hover's options for this pixel of a screen this wide. */
  async at(x, y, screenWidth = 1000) {
    const scale = (await this.screen.boundingBox()).width / screenWidth;
    return { position: { x: x * scale, y: y * scale } };
  }

  async close() {
    await this.page.context().close();
    this.server.close();
  }
}

/** One browser for the enclosing suite. The returned function opens a page that lasts for one test. */
export function useBrowser(launchOptions) {
  let browser;
  before(async () => (browser = await launch(launchOptions)));
  after(() => browser?.close());
  return async (test, options) => {
    const inspector = await Inspector.open(browser, options);
    test.after(async () => {
      await inspector.close();
      assert.deepEqual(inspector.faults, []);
    });
    return inspector;
  };
}

export function assertNear(actual, expected, tolerance) {
  const near = (value, index) => Math.abs(value - expected[index]) <= tolerance;
  assert.ok(
    actual.length === expected.length && actual.every(near),
    `[${actual}] is not within ${tolerance} of [${expected}]`,
  );
}
