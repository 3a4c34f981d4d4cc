import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { button, screenOf } from "./support/dumps.js";
import { dist, sample, tapwright } from "./support/environment.js";
import { useBrowser } from "./support/inspector.js";

const hierarchy = (name) => fileURLToPath(new URL(`../../crates/screen/tests/tools/${name}.json`, import.meta.url));

describe("files", () => {
  const open = useBrowser();

  it("of other tools are read whether pasted, dropped or chosen", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.chooseFormat("compact");
    const ways = [
      (file) => inspector.paste(readFileSync(file, "utf8")),
      (file) => inspector.paste(JSON.stringify(JSON.parse(readFileSync(file, "utf8")))),
      (file) => inspector.drop(file),
      (file) => inspector.openFiles(file),
    ];
    for (const tool of ["maestro", "droidbot", "rico", "droidrun", "androidworld", "harmony"]) {
      const expected = tapwright("prune", hierarchy(tool), "--format=compact");
      for (const give of ways) {
        await inspector.type(screenOf(button("Before")));
        await give(hierarchy(tool));
        await inspector.lines.filter({ hasText: "Basil" }).waitFor();
        assert.equal(await inspector.outputText(), expected, tool);
      }
    }
    await inspector.runPolicy("tap Navigate up");
    assert.match(await inspector.output.locator(".chosen").innerText(), /Navigate up/);
  });

  it("of a model and of a screen are all used when dropped together", async (t) => {
    const folder = mkdtempSync(path.join(tmpdir(), "tapwright-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const [weights, notes] = ["mine.safetensors", "metrics.jsonl"].map((name) => path.join(folder, name));
    copyFileSync(path.join(dist(), "model", "weights.safetensors"), weights);
    writeFileSync(notes, '{"loss": 0.5}\n');

    const inspector = await (await open(t)).ready();
    for (const [files, text, picture] of [
      [[sample("basket.xml"), weights, sample("basket.png")], "Oat milk", "basket.png"],
      // What else a training run has left does not take the dump's place.
      [[weights, notes], "Oat milk", "basket.png"],
      [[notes, hierarchy("maestro"), folder], "Basil", "No screenshot"],
    ]) {
      await inspector.drop(...files);
      await inspector.policy.getByText(/^Model: .*mine/).waitFor();
      await inspector.lines.filter({ hasText: text }).first().waitFor();
      assert.equal(await inspector.page.locator("#picture-name").innerText(), picture);
      assert.deepEqual(await inspector.page.getByRole("alert").allTextContents(), []);
      await inspector.policy.getByRole("button", { name: "Use shipped" }).click();
    }
  });
});
