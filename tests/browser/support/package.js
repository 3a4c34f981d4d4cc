// Empty projects with the npm package's tarball installed, and the program's answers to hold it against.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import { dist, sample, tapwright } from "./environment.js";
import { assertNear } from "./inspector.js";
import { logProbabilities } from "./steps.js";

export const task = "open the Wi-Fi settings";
const scratch = fs.mkdtempSync(path.join(tmpdir(), "tapwright-"));
after(() => fs.rmSync(scratch, { recursive: true }));

/** An empty project, into which the tarball and these other packages are installed. */
export class Project {
  static async create(name, ...others) {
    const version = tapwright("--version").trim().split(" ").at(-1);
    const tarball = path.resolve(dist(), `../npm/tapwright-${version}.tgz`);
    assert.ok(fs.existsSync(tarball), `${tarball} is missing: run \`cargo xtask package\`.`);
    const project = new Project(path.join(scratch, name));
    project.write({ "package.json": JSON.stringify({ private: true, type: "module" }) });
    await project.run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", tarball, ...others);
    return project;
  }

  constructor(folder) {
    this.folder = folder;
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content);
    }
  }

  run(program, ...args) {
    return promisify(execFile)(program, args, { cwd: this.folder, timeout: 180_000, maxBuffer: Infinity });
  }

  node(...args) {
    return this.run(process.execPath, ...args);
  }

  /** Runs `use` in a script of the project, and gives its result. As with `page.evaluate`, it sees no outer names. */
  async evaluate(use, argument, ...nodeFlags) {
    this.write({
      "script.js": `
        import { readFileSync as read } from "node:fs";
        import { prune } from "tapwright";
        import { loadNano } from "tapwright/nano";
        console.log(JSON.stringify(await (${use})({ prune, loadNano, read }, ${JSON.stringify(argument)})));`,
    });
    const { stdout, stderr } = await this.node(...nodeFlags, "script.js");
    assert.equal(stderr, "");
    return JSON.parse(stdout);
  }

  /** The JavaScript of the installed README. */
  examples() {
    const readme = fs.readFileSync(this.path("node_modules/tapwright/README.md"), "utf8");
    const [node, bundler] = Array.from(readme.matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
    return { node, bundler };
  }
}

export const settings = { xml: sample("settings.xml"), png: sample("settings.png") };
export const compact = tapwright("prune", settings.xml, "--format", "compact");
export const act = (dump, words, ...flags) =>
  JSON.parse(tapwright("act", "--dump", dump, "--task", words, "--json", ...flags));
export const openWifi = act(settings.xml, task, "--screenshot", settings.png);

/** WebAssembly and the processor round differently, so the probabilities are only near. */
export function assertSameDecision(actual, expected) {
  const exact = (decision) => ({
    ...decision,
    log_probability: 0,
    unsure: undefined,
    choices: decision.choices.slice(0, 3).map((choice) => ({ ...choice, probability: 0 })),
  });
  assert.deepEqual(exact(actual), exact(expected));
  assert.equal(actual.unsure, actual.log_probability < Math.log(0.5) || undefined);
  assertNear(logProbabilities(actual), logProbabilities(expected), 1e-3);
}
