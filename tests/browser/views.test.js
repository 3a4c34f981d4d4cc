import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { button, screenOf } from "./support/dumps.js";
import { sample } from "./support/environment.js";
import { assertNear, useBrowser } from "./support/inspector.js";

const screen = screenOf(
  button("Send", "[100,200][500,400]"),
  `<node class="android.widget.LinearLayout" clickable="true" bounds="[0,1000][1000,1400]">
     <node class="android.widget.TextView" text="Inner" resource-id="app:id/inner" odd="kept too" bounds="[100,1100][600,1300]"/>
   </node>`,
  button("Far away", "[0,2100][500,2300]"),
);

describe("linked views", () => {
  const openPage = useBrowser();
  const open = async (t) => {
    const inspector = await (await openPage(t)).ready();
    await inspector.type(screen);
    return inspector;
  };
  const selectedNode = (inspector) => inspector.tree.getByRole("treeitem", { selected: true }).innerText();

  it("marks an element in all views, whichever it is pointed at in", async (t) => {
    const inspector = await open(t);
    const ways = [
      () => inspector.lines.filter({ hasText: "Send" }).hover(),
      () => inspector.nodes.filter({ hasText: "Send" }).hover(),
      async () => inspector.screen.hover(await inspector.at(300, 300)),
    ];
    for (const point of ways) {
      await inspector.button("Clear").hover();
      assert.equal(await inspector.page.locator(".hovered:visible").count(), 0);
      await point();
      assert.match(await inspector.output.locator(".hovered").innerText(), /Send/);
      assert.match(await inspector.tree.locator(".hovered").innerText(), /Send/);
      assertNear(await inspector.markedBox("hovered", 1000), [100, 200, 500, 400], 3);
    }
  });

  it("reaches the node behind with a second click", async (t) => {
    const inspector = await open(t);
    await inspector.screen.click(await inspector.at(300, 1200));
    assert.match(await selectedNode(inspector), /Inner/);
    await inspector.screen.click(await inspector.at(300, 1200));
    assert.match(await selectedNode(inspector), /LinearLayout/);
  });

  it("says which step removed a node, and why", async (t) => {
    const inspector = await open(t);
    assert.match(await inspector.nodes.first().innerText(), /step 2: no flag or text/);
    const offScreen = inspector.nodes.filter({ hasText: "Far away" });
    assert.match(await offScreen.innerText(), /step 1: outside screen/);
    await offScreen.click();
    await inspector.details.getByText(/Removed by step 1.*not wholly inside the screen/).waitFor();
  });

  it("leads from a merged label to its control's line", async (t) => {
    const inspector = await open(t);
    await inspector.nodes.filter({ hasText: "Inner" }).click();
    await inspector.chooseFormat("compact");
    assert.match(await selectedNode(inspector), /merged/);
    assert.match(await inspector.output.getByRole("option", { selected: true }).innerText(), /click: Inner/);
  });

  it("searches every attribute, and lists them all for the selected node", async (t) => {
    const inspector = await open(t);
    const search = inspector.page.getByRole("searchbox");
    await search.fill("KEPT TOO");
    await inspector.details.getByText("kept too").waitFor();
    const names = await inspector.details.locator(".attributes dt").allTextContents();
    assert.deepEqual(names, ["class", "text", "resource-id", "odd", "bounds"]);

    await search.fill("button");
    await inspector.page.getByText("1 of 2").waitFor();
    for (const expected of [/Far away/, /Send/]) {
      await search.press("Enter");
      assert.match(await selectedNode(inspector), expected);
    }

    await inspector.type(screenOf(button("Wi\u2011Fi")));
    await search.fill("wi-fi");
    await inspector.page.getByText("1 of 1").waitFor();
  });

  it("is worked by keyboard alone", async (t) => {
    const inspector = await open(t);
    const { keyboard } = inspector.page;
    const press = async (...keys) => {
      for (const key of keys) await keyboard.press(key);
    };
    await inspector.button("Download").focus();
    await press("Tab", "ArrowDown", "ArrowDown");
    assert.match(await selectedNode(inspector), /LinearLayout/);

    await press("Tab", "Tab", "ArrowLeft");
    assert.equal(await inspector.nodes.filter({ hasText: "Inner" }).count(), 0, "left folds");
    await press("ArrowRight", "ArrowRight");
    assert.match(await selectedNode(inspector), /Inner/);
    await press("Home", "ArrowLeft", "/");
    await keyboard.type("send");
    await inspector.tree.getByRole("treeitem", { selected: true, name: "Send" }).waitFor();
  });

  it("keeps the selection through an edit, but not onto another node or dump", async (t) => {
    const inspector = await open(t);
    const selection = inspector.page.locator("#inspector-view [aria-selected=true], #selected-mark:visible");
    const edit = async (from, to) => {
      const select = (box, part) => box.setSelectionRange(box.value.indexOf(part), box.value.indexOf(part) + part.length);
      await inspector.dump.focus();
      await inspector.dump.evaluate(select, from);
      await inspector.paste(to);
    };
    await inspector.nodes.filter({ hasText: "Send" }).click();
    await edit("Send", "Post");
    assert.match(await selectedNode(inspector), /Post/);

    await edit(button("Post", "[100,200][500,400]"), '<node class="android.widget.Switch" bounds="[0,0][9,9]"/>');
    assert.equal(await inspector.nodes.count(), 5);
    assert.equal(await selection.count(), 0);

    await inspector.nodes.filter({ hasText: "Inner" }).click();
    await inspector.paste((await inspector.dump.inputValue()).replace("Inner", "Other"));
    await inspector.nodes.filter({ hasText: "Other" }).waitFor();
    assert.equal(await selection.count(), 0);
    assert.doesNotMatch(await inspector.details.innerText(), /Locators/);
  });

  it("keeps the tree folded through a change of format, but not for another dump", async (t) => {
    const inspector = await open(t);
    await inspector.nodes.filter({ hasText: "LinearLayout" }).locator(".twisty").click();
    await inspector.chooseFormat("compact");
    assert.equal(await inspector.nodes.count(), 4);
    await inspector.type(screen.replace("Send", "Post"));
    assert.equal(await inspector.nodes.count(), 5);
  });

  it("gives each node of a page source an XPath that finds that node alone", async (t) => {
    const inspector = await (await openPage(t)).ready();
    await inspector.openFiles(sample("basket.xml"));
    const xpaths = [];
    for (let node = await inspector.nodes.count(); node > 0; node--) {
      const previous = await inspector.details.locator(".locators").elementHandles();
      await inspector.tree.press("ArrowDown");
      await previous[0]?.waitForElementState("hidden");
      xpaths.push(await inspector.details.locator(".locators code").last().textContent());
    }
    const found = await inspector.page.evaluate(
      ([xml, paths]) => {
        const source = new DOMParser().parseFromString(xml, "text/xml");
        const nodes = [...source.documentElement.querySelectorAll("*")];
        return paths.map((path) => {
          const result = source.evaluate(path, source, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
          return Array.from({ length: result.snapshotLength }, (_, at) => nodes.indexOf(result.snapshotItem(at)));
        });
      },
      [readFileSync(sample("basket.xml"), "utf8"), xpaths],
    );
    assert.ok(xpaths.length > 50);
    assert.deepEqual(
      found,
      xpaths.map((_, node) => [node]),
    );
  });
});
