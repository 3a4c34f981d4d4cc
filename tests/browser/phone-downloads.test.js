import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { differences, playNatively } from "./support/episodes.js";
import { useBrowser } from "./support/inspector.js";
import { hurry, Phone } from "./support/phone.js";

const template = "brightwire.setting_switch";
const inChinese = { init: hurry, hash: `#phone?task=${template}&seed=1&language=zh` };
const isModule = (name) => /^pkg\/phone.*wasm$/.test(name);
const isFont = (name) => name.includes("fonts/");

describe("what the phone downloads", () => {
  const openPage = useBrowser();
  const open = async (t, options) => new Phone(await openPage(t, options));

  it("is at most 3 MB gzipped for a first task that is played to its end, page included", async (t) => {
    const fetched = [];
    const intercept = (name, _, content) => void fetched.push([name, content]);
    const phone = await open(t, { init: hurry, intercept, hash: `#phone?task=${template}&seed=1` });
    await phone.reply.waitFor();
    assert.equal(await phone.runToEnd(), "Success · reward 1");

    const sizes = fetched.map(([name, content]) => [name, gzipSync(content).length]);
    const total = sizes.reduce((sum, [, size]) => sum + size, 0);
    t.diagnostic(`${total} bytes in ${sizes.length} requests`);
    assert.ok(sizes.some(([name]) => isModule(name)));
    assert.ok(total <= 3e6, `${total} bytes: ${sizes.join(" ")}`);
  });

  it("comes before the offline copy", async (t) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const intercept = (name, response, content) => isModule(name) && released.then(() => response.end(content));
    const phone = await open(t, { init: hurry, intercept, serviceWorkers: "allow", hash: "#phone" });
    await phone.page.getByRole("link", { name: "Inspector" }).click();
    await phone.region("Pruned output").getByRole("option").first().waitFor();
    // Any earlier request of the page's has arrived once this one is answered.
    await phone.page.evaluate(() => fetch("icon.svg"));
    assert.deepEqual(phone.server.requests.filter((request) => request.includes("release.json")), []);
    release();
    await phone.page.getByText("Works offline").waitFor();
  });

  it("includes the font for Chinese once, when a screen first has Chinese", async (t) => {
    const phone = await open(t, { init: hurry, hash: "#phone?task=contacts.add&language=zh" });
    const fonts = () => phone.server.requests.filter(isFont).length;
    await phone.reply.waitFor();
    assert.equal(fonts(), 0);

    await phone.start(template, 1);
    assert.ok(await phone.shows(playNatively(template, 1, "noop", "--language", "zh").files["000.png"]));
    // The page's own text has glyphs too, whether or not this system has a font for them.
    const widthOfCharacter = (box) => {
      const font = `100px ${getComputedStyle(box).fontFamily}`;
      return Object.assign(document.createElement("canvas").getContext("2d"), { font }).measureText("中").width;
    };
    assert.equal(await phone.instruction.evaluate(widthOfCharacter), 100);
    await phone.start(template, 2);
    assert.equal(fonts(), 1);
  });

  it("may lack that font, says so, saves no wrong screenshots, and tries again", async (t) => {
    let isMissing = true;
    const intercept = (name, response) => isMissing && isFont(name) && response.writeHead(404).end();
    const phone = await open(t, { ...inChinese, intercept });
    const native = playNatively(template, 1, "expert", "--language", "zh");
    const notice = phone.region("Phone").getByText(/Chinese is drawn as strokes.*HTTP 404/);
    await notice.waitFor();
    assert.ok(!(await phone.shows(native.files["000.png"])));
    await phone.stepTo(1);
    await phone.press("Save episode");
    assert.match(await phone.alert.innerText(), /not saved, since its screenshots need the font/);

    isMissing = false;
    await phone.runToEnd();
    assert.ok(await notice.isHidden());
    assert.deepEqual(differences(await phone.save(), native), []);
  });
});
