// Changing the model as a user does, in whichever view is on show.

import assert from "node:assert/strict";
import path from "node:path";
import { sample, tapwright } from "./environment.js";
import { lastStep } from "./steps.js";

/** Tiny, and with random weights. */
export const tinyModel = path.join(import.meta.dirname, "../../vlm/smolvlm");
export const tinyAdapter = path.join(import.meta.dirname, "../../vlm/smolvlm-adapter");

export const task = "open the Wi-Fi settings";

/** Asks the native program about the sample that the page opens with. */
export function question(folder) {
  const screen = ["--dump", sample("settings.xml"), "--screenshot", sample("settings.png")];
  return ["--policy", folder, "--int8", ...screen, "--task", task, "--json"];
}

export const actNatively = (folder, ...options) => JSON.parse(tapwright("act", ...question(folder), ...options));

/** Runs a step in the inspector, which needs `recordSteps`, and compares it with the `native` decision. */
export async function assertActsAs(inspector, native, tolerance = 0.01) {
  await inspector.runPolicy(task);
  assert.equal(await inspector.action.locator(".reply").textContent(), native.reply);
  const { log_probability } = (await lastStep(inspector.page)).decision;
  const difference = Math.abs(log_probability - native.log_probability);
  assert.ok(difference < tolerance, `${log_probability} is not ${native.log_probability}`);
}

export class Models {
  constructor({ page }) {
    this.page = page;
    this.dialog = page.getByRole("dialog", { name: "Change model" });
    this.panel = page.getByRole("region", { name: "Policy" }).locator(".model");
    this.download = this.dialog.getByRole("button", { name: /^Download/ });
    this.cancel = this.panel.getByRole("button", { name: "Cancel" });
  }

  async openDialog() {
    await this.panel.getByRole("button", { name: "Change model" }).click();
    await this.dialog.waitFor();
  }

  /** Opens the dialog and presses one of its buttons. */
  async choose(name) {
    await this.openDialog();
    await this.dialog.getByRole("button", { name }).click();
  }

  async pick(button, files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.choose(button)]);
    await chooser.setFiles(files);
  }

  /** Waits until the page runs the model of this name, and fails with the page's message if it refuses one. */
  async inUse(name) {
    const alert = this.panel.getByRole("alert");
    await this.panel.getByText(`Model: ${name}`, { exact: true }).or(alert).first().waitFor();
    assert.deepEqual(await alert.allTextContents(), []);
  }

  /** Waits for the page's message about a model that it does not take. */
  async refused(cause) {
    await this.cancel.waitFor({ state: "hidden" });
    assert.match(await this.panel.getByRole("alert").innerText(), cause);
  }

  /** The addresses of the files in the browser's storage. */
  stored() {
    return this.page.evaluate(async () => {
      const lists = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
      return lists.flat().map(({ url }) => url);
    });
  }
}

/** Drops a model's folder on a page that is opening, and waits until the model is in use. */
export async function withTinyModel(opening, folder = tinyModel) {
  const inspector = await (await opening).ready();
  const models = new Models(inspector);
  await inspector.drop(folder);
  await models.inUse("smolvlm");
  return { inspector, models, page: inspector.page };
}

/**
 * Halts the wasm SIMD bundle in the middle of a reply, with its worker blocked as a real model's is for a minute.
 * It goes on at `release`, and halts no more after that. The page's server needs `intercept`.
 */
export class Halt {
  #released = false;
  #waiting = [];

  intercept = (name, response, content) => {
    if (name === "halt") {
      if (this.#released) response.end();
      else this.#waiting.push(response);
      return true;
    }
    if (name !== "pkg/vlm-cpu/tapwright.js") return false;
    response.writeHead(200, { "Content-Type": "text/javascript" }).end(`${content}\n(${haltInReply})(Vlm);`);
    return true;
  };

  release() {
    this.#released = true;
    for (const response of this.#waiting) response.end();
  }
}

/** Runs in the worker. */
function haltInReply({ prototype }) {
  const { act } = prototype;
  prototype.act = function (...args) {
    const onEvent = args.pop();
    let written = 0;
    return act.call(this, ...args, (event) => {
      onEvent(event);
      if (event.stage !== "writing" || ++written !== 5) return;
      const request = new XMLHttpRequest();
      request.open("GET", "halt", false);
      request.send();
    });
  };
}
