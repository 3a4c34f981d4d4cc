// A turn's earlier steps, and the screens that they were made on.

import * as check from "./check.js";
import type { Context, Glue, ScreenSummary } from "./glue/nano.js";
import * as input from "./input.js";

interface CheckedStep {
  /** The caller's own object. */
  given: object;
  /** The bundle takes a whole decision, though `nano` reads no more of one than a step has. */
  decision: unknown;
  dump: input.Dump | undefined;
}

export const checkStep: check.Check<CheckedStep> = (value, name) => {
  const given = check.object(value, name);
  const decision = {
    // The bundle checks the rest. It gets a plain copy, as an exception from a caller's getter must not cross Rust code.
    action: JSON.parse(JSON.stringify(check.object(given.action, `${name}.action`))) as unknown,
    label: check.optional(check.string)(given.label ?? undefined, `${name}.label`),
    reply: "",
    log_probability: 0,
    choices: [],
  };
  return { given, decision, dump: check.optional(input.dump)(given.dump, `${name}.dump`) };
};

/** By the caller's step, so that its dump is parsed once and is forgotten with it. */
const summaries = new WeakMap<object, { text: string; size: string | undefined; summary: ScreenSummary }>();

/** The model's memory has no gaps, so it begins after the last step that lacks a dump. */
export async function earlierScreens(
  glue: Glue,
  steps: CheckedStep[],
  previousDump: input.Dump | undefined,
  size: string | undefined,
): Promise<Pick<Context, "previous" | "earlier_screens">> {
  const last = previousDump ?? steps.at(-1)?.dump;
  const previous = last === undefined ? undefined : await input.readText(last);
  const earlier_screens: ScreenSummary[] = [];
  for (const [index, { given, dump }] of [...steps.entries()].reverse()) {
    const isLast = index === steps.length - 1;
    const source = isLast ? previous : dump;
    if (source === undefined) break;
    const text = await input.readText(source);
    let known = summaries.get(given);
    if (known?.text !== text || known.size !== size) {
      const name = isLast && previousDump !== undefined ? "the previous dump" : `turn.history[${index}].dump`;
      known = { text, size, summary: summarise(glue, text, size, name) };
      summaries.set(given, known);
    }
    earlier_screens.unshift(known.summary);
  }
  return { previous, earlier_screens };
}

function summarise(glue: Glue, text: string, size: string | undefined, name: string): ScreenSummary {
  try {
    return glue.summarise(text, size);
  } catch (cause) {
    throw new Error(`${name}: ${(cause as Error).message}`, { cause });
  }
}
