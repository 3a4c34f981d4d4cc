// The npm package in a Node.js project.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { before, describe, it } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { button, hugeDump, screenOf } from "./support/dumps.js";
import { sample, tapwright } from "./support/environment.js";
import { playNatively } from "./support/episodes.js";
import { assertNear } from "./support/inspector.js";
import { act, assertSameDecision, compact, openWifi, Project, settings, task } from "./support/package.js";
import { logProbabilities } from "./support/steps.js";

const json = (name) => `${name}.json`;

describe("the package in Node", () => {
  let project;
  before(async () => (project = await Project.create("node")));

  it("brings its licences and no other package", () => {
    const visible = (folder) => fs.readdirSync(project.path(folder)).filter((name) => !name.startsWith("."));
    assert.deepEqual(visible("node_modules"), ["tapwright"]);
    assert.deepEqual(visible("node_modules/tapwright"), [
      "LICENSE-APACHE",
      "LICENSE-MIT",
      "README.md",
      "dist",
      "package.json",
    ]);
  });

  it("runs the README's example", async () => {
    const [xml, png] = [settings.xml, settings.png].map((file) => fs.readFileSync(file));
    project.write({ "example.js": project.examples().node, "screen.xml": xml, "screen.png": png });
    const { action, label } = openWifi;
    const { stdout } = await project.node("example.js");
    assert.equal(stripVTControlCharacters(stdout), `${compact}\nTap [ ${action.point.join(", ")} ] ${label}\n`);
  });

  it("prunes as the program does, in every format and with every option", async () => {
    project.write({
      "beyond.xml": screenOf(button("Here"), button("Beyond", "[1500,100][1900,300]"), '<node text="Lost"/>'),
    });
    const variants = [
      [{}, []],
      ...["paper", "compact", "json", "mobilerl", "androidlab"].map((format) => [{ format }, ["--format", format]]),
      [{ remainNodes: true }, ["--remain-nodes"]],
      [{ screen: { width: 700, height: 900 } }, ["--screen", "700x900"]],
      [{ format: "compact", noBounds: true }, ["--format", "compact", "--no-bounds"]],
    ];
    const files = [settings.xml, sample("trains.txt"), project.path("beyond.xml")];
    const cases = files.flatMap((file) => variants.map(([options, flags]) => ({ file, options, flags })));
    const results = await project.evaluate(
      ({ prune, read }, all) => Promise.all(all.map(({ file, options }) => prune(read(file, "utf8"), options))),
      cases,
    );

    for (const [index, { file, options, flags }] of cases.entries()) {
      const { text, stats, ...json } = results[index];
      const native = spawnSync(process.env.TAPWRIGHT, ["prune", file, "--stats", ...flags], { encoding: "utf8" });
      assert.equal(text, native.stdout);
      assert.deepEqual(
        json,
        JSON.parse(tapwright("prune", file, "--format", "json", ...(options.format ? [] : flags))),
      );
      const steps = stats.steps.map(({ step, removed }) => `${step} ${removed}`).join(", ");
      const figures = `nodes: ${stats.nodesIn} -> ${stats.nodesOut} .*\nbytes: ${stats.bytesIn} -> ${stats.bytesOut} .*\n`;
      assert.match(native.stderr, new RegExp(`${figures}nodes removed by step: ${steps}\n`));
    }
    assert.equal(results.at(-1).warnings.length, 1);
  });

  it("reads other tools' hierarchies as the program does", async () => {
    const names = ["twin.xml", ...["maestro", "droidbot", "droidrun", "harmony", "rico", "androidworld"].map(json)];
    const files = names.map((name) => path.join(import.meta.dirname, "../../crates/screen/tests/tools", name));
    const { texts, refusals } = await project.evaluate(async ({ prune, read }, all) => {
      const level = '{"attributes":{"bounds":"[0,0][9,9]"},"children":[';
      const broken = [read(all[1]).subarray(0, 2000), level.repeat(50_000) + "]}".repeat(50_000)];
      return {
        texts: await Promise.all(all.map(async (file) => (await prune(read(file), { format: "compact" })).text)),
        refusals: await Promise.all(broken.map((dump) => prune(dump).then(() => "accepted", String))),
      };
    }, files);
    assert.deepEqual(
      texts,
      files.map((file) => tapwright("prune", file, "--format", "compact")),
    );
    assert.deepEqual(texts.slice(1, 5), Array(4).fill(texts[0]));
    assert.match(refusals[0], /^Error: the dump is truncated at line/);
    assert.match(refusals[1], /^Error: the dump is nested too deeply/);
  });

  it("says what covers an element, and aims a touch beside it", async () => {
    const dump = screenOf(
      button("Water", "[400,100][600,200]"),
      button("Basil", "[0,300][1000,500]"),
      button("Scan", "[300,50][700,550]"),
    );
    const { elements, action } = await project.evaluate(async ({ prune, loadNano }, dump) => {
      const { action } = await (await loadNano()).act({ task: "tap Basil", dump });
      return { action, elements: (await prune(dump)).elements };
    }, dump);
    const covered = elements.filter(({ flags }) => flags.includes("covered"));
    assert.deepEqual(
      covered.map(({ text, covered_by }) => [text, elements[covered_by].text]),
      [["Water", "Scan"]],
    );
    const [x, y] = action.point;
    assert.deepEqual(action.element, [0, 300, 1000, 500]);
    assert.ok((x < 300 || x >= 700) && y >= 300 && y < 500, `${action.point}`);
  });

  it("decodes bytes as the program does, in whatever holds them", async () => {
    const xml = screenOf(button("Café 時刻表"));
    const utf16 = Buffer.from(`\ufeff${xml}`, "utf16le");
    const files = {
      "marked.xml": `\ufeff${xml}`,
      "little.xml": utf16,
      "big.xml": Buffer.from(utf16).swap16(),
      "invalid.xml": Buffer.from(screenOf(button("Café")), "latin1"),
    };
    project.write(files);
    const results = await project.evaluate(async ({ prune, read }, names) => {
      const holders = (bytes) => [
        Buffer.concat([Buffer.from("<node"), bytes]).subarray(5),
        new Uint8Array(bytes).buffer,
        new Blob([bytes]),
      ];
      const dumps = names.flatMap((name) => holders(read(name)));
      return Promise.all(dumps.map(async (dump) => (await prune(dump, { format: "json" })).text));
    }, Object.keys(files));
    const native = Object.keys(files).map((name) => tapwright("prune", project.path(name), "--format", "json"));
    assert.deepEqual(
      results,
      native.flatMap((text) => [text, text, text]),
    );
  });

  it("decides as the program does, also with other weights", async () => {
    const files = {
      ...settings,
      trains: sample("trains.txt"),
      weights: path.join(import.meta.dirname, "../../crates/engine/assets/single-step.safetensors"),
    };
    const decisions = await project.evaluate(
      async ({ loadNano, read }, { task, xml, png, trains, weights }) => {
        const [nano, other] = await Promise.all([loadNano(), loadNano({ weights: read(weights) })]);
        return Promise.all([
          nano.act({ task, dump: read(xml), screenshot: new Blob([read(png)]) }),
          nano.act({ task: "時刻表を開く", dump: read(trains, "utf8"), screen: { width: 1200, height: 2600 } }),
          other.act({ task, dump: read(xml) }),
        ]);
      },
      { task, ...files },
    );
    assertSameDecision(decisions[0], openWifi);
    assertSameDecision(decisions[1], act(files.trains, "時刻表を開く", "--screen", "1200x2600"));
    assertSameDecision(decisions[2], act(files.xml, task, "--policy", "single-step"));
  });

  it("takes each step of an episode as the program does", async () => {
    const { files, index } = playNatively("contacts.add", 3, "nano", "--max-steps", "8");
    project.write(files);
    const decisions = await project.evaluate(async ({ loadNano, read }, { instruction, apps, steps }) => {
      const nano = await loadNano();
      const [history, dumps] = [[], []];
      for (const step of steps) {
        const seen = { dump: read(step.dump), screenshot: read(step.screenshot), screen: step.screen, app: step.app };
        // As decisions, as choices and as a caller's own steps.
        const forms = [(it) => it, (it) => it.choices[0], ({ action, label }) => ({ action, label })];
        const steps = history.map((decision, at) => ({ ...forms[at % forms.length](decision), dump: dumps[at] }));
        history.push(await nano.act({ task: instruction, apps, history: steps, ...seen }));
        dumps.push(seen.dump);
      }
      return history;
    }, index);
    assert.ok(index.steps.length > 3);
    for (const [at, step] of index.steps.entries()) {
      assert.deepEqual(decisions[at].action, step.action);
      assertNear(logProbabilities(decisions[at]), logProbabilities(step), 1e-3);
    }
  });

  it("remembers the screens of the history, back to a step without one", async () => {
    const page = (title) => screenOf(button(title, "[0,0][1000,200]"), button("Battery", "[0,200][1000,400]"), button("Sound", "[0,400][1000,600]"));
    const odds = await project.evaluate(async ({ loadNano }, [home, sound]) => {
      const nano = await loadNano();
      const ask = async (history, previousDump) =>
        (await nano.act({ task: "change the ringtone sound", dump: home, history, previousDump })).choices.map((it) => it.probability);
      // It has tapped "Sound" and come back, twice.
      const round = [{ action: { name: "Tap", element: [0, 400, 1000, 600] }, dump: home }, { action: { name: "Back" }, dump: sound }];
      const steps = (...known) => [...round, ...round].map(({ action, dump }, at) => (known.includes(at) ? { action, dump } : { action }));
      const kept = steps(0, 1, 2, 3);
      const [all, again] = [await ask(kept), await ask(kept)];
      for (const step of kept) step.dump = new Blob([sound]);
      return {
        all,
        again,
        edited: await ask(kept),
        editedAnew: await ask(kept.map(({ action }) => ({ action, dump: sound }))),
        lastApart: await ask(steps(0, 1, 2), sound),
        onlyPrevious: await ask(steps(), sound),
        withGap: await ask(steps(0, 1, 3)),
      };
    }, [page("Settings"), screenOf(button("Volume"))]);
    assert.notDeepEqual(odds.all, odds.onlyPrevious);
    assert.notDeepEqual(odds.all, odds.edited);
    assert.deepEqual([odds.again, odds.lastApart], [odds.all, odds.all]);
    assert.deepEqual([odds.withGap, odds.edited], [odds.onlyPrevious, odds.editedAnew]);
  });

  it("refuses bad input with its cause, and goes on working", async () => {
    const { refusals, text, decision } = await project.evaluate(
      async ({ prune, loadNano, read }, { task, xml, png }) => {
        const [dump, screenshot, nano] = [read(xml, "utf8"), read(png), await loadNano()];
        const tapOnNothing = { ...(await nano.act({ task, dump })), action: { name: "Tap" } };
        const backOn = (dump) => ({ action: { name: "Back" }, dump });
        const calls = [
          [/^TypeError: dump must be a string.*got undefined/, () => prune()],
          [/^TypeError: dump must be a string.*got Promise/, () => prune(Promise.resolve(dump))],
          [/^TypeError: options must be an object; got "compact"/, () => prune(dump, "compact")],
          [/^TypeError: options.format must be one of paper, /, () => prune(dump, { format: "yaml" })],
          [/^TypeError: options has no member "remain_nodes"/, () => prune(dump, { remain_nodes: true })],
          [/^TypeError: options.remainNodes must be true or false/, () => prune(dump, { remainNodes: "no" })],
          [/^TypeError: options.noBounds needs the format "compact"/, () => prune(dump, { noBounds: true })],
          [
            /^TypeError: options.screen.height must be a positive/,
            () => prune(dump, { screen: { width: 9, height: 0 } }),
          ],
          [/^Error: the input is empty/, () => prune("")],
          [/^Error: the dump is truncated at line/, () => prune(dump.slice(0, 2000))],
          [/^Error: this is .*not an Android UI dump/, () => prune(screenshot)],
          [/^Error: the input is too large/, () => prune(new Uint8Array(600 << 20))],
          [/^TypeError: turn must be an object/, () => nano.act(task, dump)],
          [/^TypeError: turn.task must be a string; got 7/, () => nano.act({ task: 7, dump })],
          [/^TypeError: turn.screenshot must be a file's content/, () => nano.act({ task, dump, screenshot: png })],
          [/^TypeError: turn.apps\[1\] must be a string/, () => nano.act({ task, dump, apps: ["Clock", null] })],
          [
            /^TypeError: turn.history\[0\].action must be an object/,
            () => nano.act({ task, dump, history: [{ name: "Back" }] }),
          ],
          [/^TypeError: turn.history holds .*`element`/, () => nano.act({ task, dump, history: [tapOnNothing] })],
          [
            /^Error: the screenshot is not a readable/,
            () => nano.act({ task, dump, screenshot: screenshot.subarray(0, 99) }),
          ],
          [/^Error: the dump is truncated/, () => nano.act({ task, dump: dump.slice(0, 2000) })],
          [/^Error: the previous dump: the input is empty/, () => nano.act({ task, dump, previousDump: "" })],
          [/^TypeError: turn.history\[0\].dump must be a string/, () => nano.act({ task, dump, history: [backOn(7)] })],
          [/^Error: turn.history\[0\].dump: the input is empty/, () => nano.act({ task, dump, history: [backOn("")] })],
          [/^Error: .*500/, () => nano.act({ task: "tap ".repeat(200), dump })],
          [/^Error: .*weights/, () => loadNano({ weights: screenshot })],
        ];
        const refusals = [];
        for (const [expected, call] of calls)
          refusals.push([expected.source, await call().then(() => "accepted", String)]);
        const { text } = await prune(dump, { format: "compact" });
        return { refusals, text, decision: await nano.act({ task, dump, screenshot }) };
      },
      { task, ...settings },
    );
    for (const [expected, message] of refusals) assert.match(message, new RegExp(expected));
    assert.equal(text, compact);
    assertSameDecision(decision, openWifi);
  });

  it("goes on pruning after running out of memory", async () => {
    // The large one fits only if the memory that the crashes took is given back.
    const rows = 5000;
    project.write({ "huge.xml": hugeDump().xml, "large.xml": screenOf(button("Row").repeat(rows)) });
    const use = ({ prune, read }) => {
      const dumps = ["huge.xml", "huge.xml", "large.xml"].map((name) => read(name));
      return Promise.all(dumps.map((dump) => prune(dump).then(({ elements }) => elements.length, String)));
    };
    const [first, second, count] = await project.evaluate(use, null, "--wasm-max-mem-pages=400");
    for (const message of [first, second]) assert.match(message, /^Error: the pruner crashed on this dump/);
    assert.equal(count, rows);
  });

  it("holds no more memory after many calls, and frees a model that is dropped", async () => {
    const use = async ({ prune, loadNano }, dump) => {
      const used = async () => {
        for (let round = 0; round < 3; round++)
          await new Promise((resolve) => setTimeout(resolve, 10, globalThis.gc()));
        // This counts WebAssembly's memory.
        return process.memoryUsage().external;
      };
      const growthOver = async (times, call) => {
        await call();
        const start = await used();
        for (let time = 0; time < times; time++) await call();
        return (await used()) - start;
      };
      const nano = await loadNano();
      const ignore = () => undefined;
      return {
        prune: await growthOver(2000, () => Promise.all([prune(dump), prune(dump.slice(0, -30)).catch(ignore)])),
        act: await growthOver(100, () => nano.act({ task: "send", dump: dump + " ".repeat(100_000) })),
        loadNano: await growthOver(2, () => loadNano().then(ignore)),
      };
    };
    const growth = await project.evaluate(use, screenOf(button("Send"), " ".repeat(2000)), "--expose-gc");
    for (const [call, bytes] of Object.entries(growth)) assert.ok(bytes < 1e6, `${call} kept ${bytes} bytes`);
  });

  it("has types that take a right use and refuse a wrong one", async () => {
    const imports = `
      import { prune, type Box, type ScreenElement } from "tapwright";
      import { loadNano, type Decision, type Point, type Step } from "tapwright/nano";
      const nano = await loadNano();`;
    const wrongUses = [
      `await prune("", { format: "yaml" });`,
      `(await prune("")).elements[0].flags.includes("tappable");`,
      `await nano.act({ dump: "" });`,
      `(await nano.act({ task: "", dump: "" })).action.element;`,
    ];
    project.write({
      "right.ts": `${imports}
        const { elements, screen } = await prune(new Uint8Array(), { format: "compact", noBounds: true });
        const buttons: ScreenElement[] = elements.filter(({ flags }) => flags.includes("clickable"));
        const history: Step[] = [...([] as Decision[]), { action: { name: "Tap", element: [0, 0, 9, 9] } }];
        history.push({ action: { name: "Enter" }, dump: new Blob() });
        const { action, unsure } = await nano.act({ task: buttons[0].text, dump: "", screenshot: new Blob(), screen, history });
        export const box: Box | undefined = action.name === "Tap" ? action.element : undefined;
        export const doubt: string | boolean | undefined = action.name === "Take Over" ? action.message : unsure;
        export const point: Point = action.name === "Tap" ? action.point : [0, 0];
        export const covers = elements.filter(({ flags }) => flags.includes("covered")).map((it) => it.covered_by);`,
      "wrong.ts": [imports.replaceAll("\n", ""), ...wrongUses].join("\n"),
    });
    const tsc = path.join(import.meta.dirname, "../../www/node_modules/typescript/bin/tsc");
    for (const module of ["nodenext", "preserve"]) {
      const flags = ["--strict", "--noEmit", "--skipDefaultLibCheck", "--target", "es2022", "--module", module];
      const { stdout } = await project.node(tsc, ...flags, "right.ts", "wrong.ts").catch((failure) => failure);
      const places = stdout.match(/^\S+\(\d+/gm);
      assert.deepEqual(
        places,
        wrongUses.map((_, index) => `wrong.ts(${index + 2}`),
        stdout,
      );
    }
  });
});
