// How an episode stands, in words.

import { replay } from "../state";
import type { Episode } from "../types";

/** Empty while the episode goes on. */
export function verdictOf(episode: Episode | null): string {
  if (!episode?.over) return replay.value ? "Unfinished · no reward" : "";
  if (episode.success === null) return "Unscored · no reward";
  return episode.success ? "Success · reward 1" : "Failure · reward 0";
}

/** The name of the screen after the last step. */
export function endOf(episode: Episode | null): string {
  return replay.value || episode?.over ? "End" : "Now";
}
