import { readAsset } from "./assets.js";
import * as check from "./check.js";
import type { Action, Decision } from "./decision.js";
import type { Size } from "./geometry.js";
import { createGlue, type Glue, type Model } from "./glue/nano.js";
import { checkStep, earlierScreens } from "./history.js";
import * as input from "./input.js";

export type { Action, AimedAction, Choice, Decision } from "./decision.js";
export type { Box, Point, Size } from "./geometry.js";
export type { Bytes, Dump } from "./input.js";

/** The files of a checkpoint that `tapwright train` wrote. Each replaces the one in the package. */
export interface NanoOptions {
  /** `weights.safetensors` */
  weights?: input.Bytes | undefined;
  /** `embedding.safetensors`, for weights that were trained on another embedding than the package's. */
  embedding?: input.Bytes | undefined;
}

/** What was done on an earlier screen. A `Decision` is one, and so is each of its `choices`. */
export interface Step {
  action: Action;
  /** The text of the element touched. */
  label?: string | null | undefined;
  /** The screen that it was made on. From these the model tells what each step changed, and where it has been. */
  dump?: input.Dump | undefined;
}

/** All that the model is shown for one step. */
export interface Turn {
  /** What to do, in at most 500 characters. */
  task: string;
  /** The screen now, unpruned. */
  dump: input.Dump;
  /** A PNG, JPEG or WebP file of the same screen, at any scale. */
  screenshot?: input.Bytes | undefined;
  /** The screen's size. By default it is measured from the dump. */
  screen?: Size | undefined;
  /** The names of the apps that `Launch` may open. */
  apps?: readonly string[] | undefined;
  /** The app in front, by its name in `apps`. */
  app?: string | undefined;
  /** The earlier steps of this task, oldest first. */
  history?: readonly Step[] | undefined;
  /** In place of the last step's `dump`. */
  previousDump?: input.Dump | undefined;
}

export interface Nano {
  /**
   * Chooses the next action. The same turn gives the same decision, whatever was asked before.
   *
   * Rejects with a `TypeError` for a wrong argument, and with an `Error` that gives the cause for unreadable input.
   */
  act(turn: Turn): Promise<Decision>;
}

const checkOptions = check.members({ weights: check.optional(input.bytes), embedding: check.optional(input.bytes) });

const checkTurn = check.members({
  task: check.string,
  dump: input.dump,
  screenshot: check.optional(input.bytes),
  screen: check.optional(check.size),
  apps: check.optional(check.listOf(check.string)),
  app: check.optional(check.string),
  history: check.optional(check.listOf(checkStep)),
  previousDump: check.optional(input.dump),
});

/** Loads the model. Keep the result for all your steps; its memory is freed once nothing refers to it. */
export async function loadNano(options: NanoOptions = {}): Promise<Nano> {
  const own = checkOptions(options, "options");
  const read = (given: input.Bytes | undefined, shipped: URL) => (given ? input.readBytes(given) : readAsset(shipped));
  const [module, embedding, weights] = await Promise.all([
    readAsset(new URL("tapwright/assets/nano.wasm", import.meta.url)),
    read(own.embedding, new URL("tapwright/assets/embedding.safetensors", import.meta.url)),
    read(own.weights, new URL("tapwright/assets/weights.safetensors", import.meta.url)),
  ]);
  const glue = createGlue();
  await glue.default({ module_or_path: module });
  const model = await glue.Nano.load(embedding, weights);
  return { act: (turn) => act(glue, model, turn) };
}

async function act(glue: Glue, model: Model, turn: Turn): Promise<Decision> {
  const { task, dump, screenshot, screen, apps = [], app, history: steps = [], previousDump } = checkTurn(turn, "turn");
  const [text, picture, earlier] = await Promise.all([
    input.readText(dump),
    screenshot && input.readBytes(screenshot),
    earlierScreens(glue, steps, previousDump, screen),
  ]);
  const history = steps.map(({ decision }) => decision);
  return model.act(text, picture, task, screen, { app, apps, history, ...earlier }).catch(blameHistory);
}

/** The bundle marks a fault in the context's shape with this prefix, and only `history` can still have one. */
function blameHistory(error: unknown): never {
  const fault = error instanceof Error ? /^Error: (.*)/s.exec(error.message)?.[1] : undefined;
  throw fault ? new TypeError(`turn.history holds a malformed action: ${fault}`) : error;
}
