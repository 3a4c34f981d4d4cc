import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { sample, tapwright } from "./support/environment.js";
import { useBrowser } from "./support/inspector.js";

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
