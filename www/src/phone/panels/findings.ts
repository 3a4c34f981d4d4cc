// How an episode ended, why it failed, and what it changed.

import { element } from "../../ui/dom";
import { clip, count, counted, sentence } from "../../ui/text";
import type { Ending, Episode } from "../types";

/** An episode's 50 steps make fewer, but a file may list any number. */
const mostChanges = 200;

const endings: Record<Ending, string> = {
  finished: "It finished",
  gave_up: "It ended with Take Over",
  loop: "It was stopped in a loop",
  step_limit: "It was stopped at its limit",
  unreadable: "It was stopped by two replies that name no action",
};

/** The terms and descriptions of a `dl`. */
export function drawFacts(facts: Record<string, Node | string | null>): HTMLElement[] {
  const draw = ([name, value]: [string, Node | string | null]) =>
    value ? [element("dt", "", name), element("dd", "", typeof value === "string" ? clip(value) : value)] : [];
  return Object.entries(facts).flatMap(draw);
}

export function drawFindings(episode: Episode): HTMLElement[] {
  const { over, ended, steps, changes } = episode;
  const ending = `${ended ? endings[ended] : "It ended"} after ${counted(steps.length, "step")}.`;
  return drawFacts({ Ending: over ? ending : null, Cause: causeOf(episode), Changes: drawChanges(changes) });
}

function causeOf({ cause, success, ended }: Episode): string | null {
  if (cause) return sentence(cause);
  if (success !== false || !ended || ended === "finished") return null;
  return ended === "gave_up" ? "Take Over is right only if the task cannot be done." : "Only an episode that finishes can succeed.";
}

function drawChanges(changes: string[] | null): Node | string {
  if (!changes) return "The file records none.";
  if (changes.length === 0) return "Nothing was changed.";
  const rest = changes.length > mostChanges ? [`and ${count(changes.length - mostChanges)} more`] : [];
  return element("ul", "changes", ...[...changes.slice(0, mostChanges), ...rest].map((it) => element("li", "", clip(it))));
}
