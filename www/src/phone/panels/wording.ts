// How an episode stands, in words.

import { counted, sentence } from "../../ui/text";
import { replay } from "../state";
import type { Ending, Episode } from "../types";

/** Empty while the episode goes on. */
export function verdictOf(episode: Episode | null): string {
  if (!episode?.over) return replay.value ? "Unfinished · no reward" : "";
  if (episode.success === null) return "Unscored · no reward";
  return episode.success ? "Success · reward 1" : "Failure · reward 0";
}

const endings: Record<Ending, string> = {
  finished: "It finished",
  gave_up: "The agent gave up",
  loop: "It was stopped in a loop",
  step_limit: "It was stopped at its limit",
  unreadable: "It was stopped by two replies that name no action",
};

/** How it ended, and what a failure left undone. Empty while it goes on. */
export function causeOf({ over, ended, steps, shortfall, success }: Episode): string {
  if (!over) return "";
  const how = `${ended ? endings[ended] : "It ended"} after ${counted(steps.length, "step")}.`;
  if (shortfall) return `${how} ${sentence(shortfall)}`;
  return success === false && ended && ended !== "finished" ? `${how} Only an episode that finishes can succeed.` : how;
}

/** The name of the screen after the last step. */
export function endOf(episode: Episode | null): string {
  return replay.value || episode?.over ? "End" : "Now";
}
