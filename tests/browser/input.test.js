import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { button, file, hugeDump, screenOf } from "./support/dumps.js";
import { sample } from "./support/environment.js";
import { useBrowser } from "./support/inspector.js";
import { stillBuilding } from "./support/server.js";

describe("input", () => {
  const open = useBrowser();

  it("opens with samples that can all be read without a warning", async (t) => {
    const inspector = await open(t);
    for (const [title, text] of Object.entries({ Settings: "Wi-Fi", Basket: "Oat milk", Trains: "青葉台公園" })) {
      await inspector.button(title).click();
      await inspector.lines.filter({ hasText: text }).waitFor();
      assert.deepEqual(await inspector.input.locator(".notice").allTextContents(), []);
    }
  });

  it("follows the user's typing", async (t) => {
    const inspector = await open(t);
    const xml = screenOf(button("Sen"));
    await inspector.type(xml);
    await inspector.dump.evaluate((box, at) => box.setSelectionRange(at, at), xml.indexOf("Sen") + 3);
    await inspector.page.keyboard.type("d now");
    await inspector.settled();
    assert.equal(await inspector.outputText(), "Button;clickable;Send now;[0,0][500,200]\n");
  });

  it("replaces the sample and its picture with a pasted dump, wherever the caret is", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.dump.click();
    await inspector.paste(screenOf(button("Pasted")));
    assert.equal(await inspector.dump.inputValue(), screenOf(button("Pasted")));
    assert.match(await inspector.input.innerText(), /No screenshot/);
    assert.match(await inspector.screen.innerText(), /Pasted/, "the wireframe shows the text");

    await inspector.page.getByRole("heading", { name: "Tapwright" }).click();
    await inspector.paste(screenOf(button("Outside the box")));
    assert.match(await inspector.outputText(), /Outside the box/);
  });

  it("takes a dump of many lines from a keyboard that pastes by typing", async (t) => {
    const inspector = await (await open(t)).ready();
    const xml = readFileSync(sample("basket.xml"), "utf8");
    await inspector.dump.click();
    await inspector.page.keyboard.insertText(xml);
    await inspector.lines.filter({ hasText: "Oat milk" }).waitFor();
    assert.equal(await inspector.dump.inputValue(), xml);
  });

  it("takes a dropped dump with its screenshot", async (t) => {
    const inspector = await (await open(t)).ready();
    const dataTransfer = await inspector.page.evaluateHandle(async () => {
      const transfer = new DataTransfer();
      for (const name of ["basket.png", "basket.xml"]) {
        const content = await (await fetch(`samples/${name}`)).blob();
        transfer.items.add(new File([content], `my-${name}`, { type: content.type }));
      }
      return transfer;
    });
    await inspector.tree.dispatchEvent("drop", { dataTransfer });
    await inspector.lines.filter({ hasText: "Oat milk" }).waitFor();
    assert.match(await inspector.input.innerText(), /my-basket\.png/);
  });

  it("reads a UTF-16 file, and warns about bytes that are no text", async (t) => {
    const inspector = await (await open(t)).ready();
    const xml = screenOf(button("番茄 😀"));
    const littleEndian = Buffer.from(`\ufeff${xml}`, "utf16le");
    for (const content of [littleEndian, Buffer.from(littleEndian).swap16()]) {
      await inspector.openFiles(file("dump.xml", content));
      assert.match(await inspector.outputText(), /番茄 😀/);
      assert.equal(await inspector.dump.inputValue(), xml);
    }
    await inspector.openFiles(file("dump.xml", Buffer.from(screenOf(button("Café")), "latin1")));
    assert.match(await inspector.input.getByRole("status").innerText(), /encoding/);
  });

  it("reads a file as UTF-8 whatever charset its type names, and refuses one over 64 MB", async (t) => {
    const inspector = await (await open(t)).ready();
    const drop = async (text, type, copies) => {
      const dataTransfer = await inspector.page.evaluateHandle(
        ([text, type, copies]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File(Array(copies).fill(new Blob([text])), "dump.xml", { type }));
          return transfer;
        },
        [text, type, copies],
      );
      await inspector.tree.dispatchEvent("drop", { dataTransfer });
    };
    await drop(screenOf(button("Café")), "text/xml;charset=gbk", 1);
    await inspector.lines.filter({ hasText: "Café" }).waitFor();
    await drop(" ".repeat(2 ** 20), "text/xml", 65);
    assert.match(await inspector.input.getByRole("alert").innerText(), /64 MB/);
  });

  it("says beside the input why a dump is refused, and shows no stale output", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.type(readFileSync(sample("settings.xml"), "utf8").slice(0, 5000));
    assert.match(await inspector.input.getByRole("alert").innerText(), /truncated/i);
    assert.equal(await inspector.lines.count(), 0);
    assert.ok(await inspector.button("Copy").isDisabled());

    await inspector.type(screenOf(button("One")) + screenOf(button("Two")));
    assert.equal(await inspector.input.getByRole("alert").count(), 0);
    assert.match(await inspector.input.getByRole("status").innerText(), /more than one dump/);
  });

  it("reads the deepest nest that is allowed, and refuses a deeper one", async (t) => {
    const inspector = await (await open(t)).ready();
    const nest = (levels) => screenOf("<node>".repeat(levels - 2), button("Deep"), "</node>".repeat(levels - 2));
    await inspector.type(nest(1000));
    assert.match(await inspector.outputText(), /Deep/);
    await inspector.type(nest(100_000));
    assert.match(await inspector.input.getByRole("alert").innerText(), /1,?000/);
  });

  it("explains a screenshot that is damaged or of another screen", async (t) => {
    const inspector = await (await open(t)).ready();
    await inspector.openFiles(file("screen.png", "not a picture", "image/png"));
    assert.match(await inspector.input.getByRole("alert").innerText(), /screen\.png is not a readable/);

    const landscape = screenOf(button("Wide")).replace("[1000,2000]", "[2280,1080]");
    const portrait = file("screen.png", readFileSync(sample("settings.png")), "image/png");
    await inspector.openFiles(file("dump.xml", landscape), portrait);
    assert.match(await inspector.input.getByRole("status").innerText(), /1080×2280.*2280×1080/);
  });

  it("never makes markup of a dump's text", async (t) => {
    const inspector = await (await open(t)).ready();
    const hostile = `<marquee onstart="document.title='run'">Hi</marquee>`;
    await inspector.type(screenOf(button(hostile)));
    await inspector.lines.click();
    await inspector.details.getByText("Locators", { exact: true }).waitFor();
    for (const view of [inspector.output, inspector.tree, inspector.screen, inspector.details]) {
      assert.ok((await view.textContent()).includes(hostile));
    }
    assert.equal(await inspector.page.locator("marquee").count(), 0);
  });

  it("keeps a pasted 5 MB dump out of the document, yet reaches its last row", async (t) => {
    const inspector = await (await open(t)).ready();
    const { xml, rows } = hugeDump();
    assert.ok(xml.length > 5e6);
    await inspector.dump.focus();
    await inspector.paste(xml);
    assert.equal(await inspector.lines.first().getAttribute("aria-setsize"), String(rows));
    assert.equal(await inspector.dump.inputValue(), "");
    assert.ok((await inspector.page.locator("*").count()) < 3000);

    await inspector.page.getByRole("searchbox").fill("last row");
    await inspector.output.getByRole("option", { selected: true, name: "Last row" }).waitFor();
    await inspector.tree.getByRole("treeitem", { selected: true, name: "Last row" }).waitFor();

    await inspector.type(screenOf(button("Small again")));
    assert.equal(await inspector.lines.count(), 1);
  });

  it("asks for its own files alone, and for no model code", async (t) => {
    const inspector = await (await open(t)).ready();
    const loaded = [...inspector.server.requests];
    assert.deepEqual(
      loaded.filter((request) => /nano|model|policy/.test(request)),
      [],
    );

    await inspector.type(screenOf(button("A secret")));
    await inspector.chooseFormat("compact");
    assert.deepEqual(
      inspector.server.requests.slice(loaded.length).filter((request) => !request.startsWith("GET icon.svg")),
      [],
    );
  });

  it("waits for a pruner that is still being built", async (t) => {
    let built = false;
    const inspector = await open(t, {
      intercept: (name, response) => !built && /^pkg/.test(name) && stillBuilding(response),
    });
    await inspector.output.getByText("still being built").waitFor();
    built = true;
    await inspector.ready();
  });

  it("says why the pruner could not be loaded, and tries again", async (t) => {
    let broken = true;
    const intercept = (name, response) =>
      broken && name.endsWith(".wasm") && response.writeHead(500, { "Content-Type": "text/plain" }).end("over budget");
    const inspector = await open(t, { intercept });
    assert.match(await inspector.input.getByRole("alert").innerText(), /tapwright_bg\.wasm.*HTTP 500.*over budget/);
    broken = false;
    await inspector.type(screenOf(button("Again")));
    assert.match(await inspector.outputText(), /Again/);
  });
});
