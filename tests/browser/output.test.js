import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { button, screenOf } from "./support/dumps.js";
import { sample, tapwright } from "./support/environment.js";
import { useBrowser } from "./support/inspector.js";

/** Runs in the page. Between `hold()` and `release()` the workers get no message, as if they were busy. */
function holdableWorkers() {
  const post = Worker.prototype.postMessage;
  let held;
  Worker.prototype.postMessage = function (...message) {
    if (held) held.push(() => post.apply(this, message));
    else post.apply(this, message);
  };
  window.hold = () => (held = []);
  window.release = () => {
    for (const send of held) send();
    held = undefined;
  };
}

describe("pruned output", () => {
  const open = useBrowser();

  it("is what the command line prints, in every format", async (t) => {
    const inspector = await (await open(t)).ready();
    for (const name of ["settings.xml", "basket.xml", "trains.txt"]) {
      await inspector.openFiles(sample(name));
      for (const format of ["paper", "compact", "mobilerl", "androidlab", "json"]) {
        await inspector.chooseFormat(format);
        assert.equal(await inspector.outputText(), tapwright("prune", sample(name), "--format", format), format);
      }
    }
  });

  it("takes the command line's options", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.chooseFormat("compact");
    const size = inspector.page.getByRole("textbox", { name: "Size" });
    const changes = [
      ["--screen=1080x1500", () => size.fill("1080x1500").then(() => size.press("Enter"))],
      ["--remain-nodes", () => inspector.page.getByRole("checkbox", { name: "remain_nodes" }).check()],
      ["--no-bounds", () => inspector.page.getByRole("checkbox", { name: "no_bounds" }).check()],
    ];
    const flags = ["--format=compact"];
    for (const [flag, change] of changes) {
      const before = await inspector.outputText();
      await change();
      await inspector.settled();
      flags.push(flag);
      assert.notEqual(await inspector.outputText(), before, flag);
      assert.equal(await inspector.outputText(), tapwright("prune", sample("settings.xml"), ...flags), flag);
    }
  });

  it("marks a bad size, and forgets a size with its dump", async (t) => {
    const inspector = await (await open(t)).ready();
    const size = inspector.page.getByRole("textbox", { name: "Size" });
    await size.fill("abc");
    await size.press("Enter");
    await inspector.page.getByText("The Size field is wrong").waitFor();
    const marks = [size, inspector.dump].map((field) => field.getAttribute("aria-invalid"));
    assert.deepEqual(await Promise.all(marks), ["true", "false"]);

    await inspector.openFiles(sample("basket.xml"));
    assert.equal(await size.inputValue(), "");
    assert.equal(await inspector.outputText(), tapwright("prune", sample("basket.xml")));
  });

  it("counts the nodes before and after", async (t) => {
    const inspector = await (await open(t)).ready();
    const before = readFileSync(sample("settings.xml"), "utf8").match(/<node /g).length;
    const figures = await inspector.page.locator("#figures").innerText();
    assert.ok(figures.includes(`${before} → ${await inspector.lines.count()}`), figures);
  });

  it("is copied and downloaded in the format just chosen, while the pruner is still at it", async (t) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const inspector = await (await open(t, { init: holdableWorkers, permissions })).ready();
    const { page } = inspector;
    await page.evaluate(() => window.hold());
    await page.getByRole("combobox", { name: "Format" }).selectOption("json");
    const download = page.waitForEvent("download");
    await inspector.button("Copy").click();
    await inspector.button("Download").click();
    assert.equal(await page.getByText("Copied").count(), 0);

    await page.evaluate(() => window.release());
    await page.getByText("Copied the pruned text").waitFor();
    const expected = tapwright("prune", sample("settings.xml"), "--format=json");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), expected);
    assert.equal(readFileSync(await (await download).path(), "utf8"), expected);
  });

  it("leaves with its dump, before the next is pruned", async (t) => {
    const inspector = await (await open(t, { init: holdableWorkers })).ready();
    await inspector.page.evaluate(() => window.hold());
    await inspector.dump.fill(screenOf(button("Next")));
    await inspector.output.getByText("Pruning…").waitFor();
    assert.deepEqual([await inspector.lines.count(), await inspector.nodes.count()], [0, 0]);
    await inspector.page.evaluate(() => window.release());
    await inspector.lines.filter({ hasText: "Next" }).waitFor();
  });

  it("agrees with the controls after leaving the page and pressing Back", async (t) => {
    const inspector = await (await open(t)).ready();
    const { page } = inspector;
    const [remain, removed] = ["remain_nodes", "Removed boxes"].map((name) => page.getByRole("checkbox", { name }));
    const [format, backend] = ["Format", "Run on"].map((name) => page.getByRole("combobox", { name }));
    await inspector.chooseFormat("compact");
    await inspector.chooseBackend("WebGPU");
    await remain.check();
    await removed.check();
    await page.getByRole("searchbox").fill("Wi-Fi");
    await page.goto(`${inspector.server.address}icon.svg`);
    await page.goBack();
    await inspector.ready();

    const flags = [`--format=${await format.inputValue()}`, ...((await remain.isChecked()) ? ["--remain-nodes"] : [])];
    assert.equal(await inspector.outputText(), tapwright("prune", sample("settings.xml"), ...flags));
    assert.equal(await removed.isChecked(), (await page.locator("#removed-boxes").getAttribute("d")) !== "");
    assert.equal((await backend.inputValue()) === "auto", /Will run on/.test(await inspector.status.innerText()));
    assert.equal((await page.getByRole("searchbox").inputValue()) === "", await inspector.button("Next match").isDisabled());
  });

  it("can be copied and downloaded", async (t) => {
    const inspector = await (await open(t, { permissions: ["clipboard-read", "clipboard-write"] })).ready();
    const { page } = inspector;
    await inspector.button("Copy").click();
    await page.getByText("Copied the pruned text").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await inspector.outputText());

    const [download] = await Promise.all([page.waitForEvent("download"), inspector.button("Download").click()]);
    assert.equal(download.suggestedFilename(), "screen.paper.txt");
    assert.equal(readFileSync(await download.path(), "utf8"), await inspector.outputText());
  });
});
