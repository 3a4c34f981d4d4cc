// What an opened file says of itself. This panel stands in for those that play.

import { effect } from "@preact/signals-core";
import { byId, element } from "../../ui/dom";
import { clip } from "../../ui/text";
import { closeReplay } from "../episodes";
import { replay } from "../state";
import { causeOf } from "./wording";

export function mountReplay(): void {
  byId("close-replay", HTMLElement).addEventListener("click", () => {
    closeReplay();
    byId("play", HTMLElement).focus();
  });
  effect(() => {
    const opened = replay.value;
    byId("phone-view", HTMLElement).classList.toggle("replaying", opened !== null);
    byId("replay-panel", HTMLElement).hidden = !opened;
    for (const panel of ["setup", "player", "takeover"]) byId(`${panel}-panel`, HTMLElement).hidden = opened !== null;
    if (!opened) return;

    const { instruction, template, seed, playedBy } = opened.episode;
    const ending = causeOf(opened.episode);
    const facts = Object.entries({ File: opened.name, Template: template, Seed: seed, "Played by": playedBy, Ending: ending });
    byId("replay-instruction", HTMLElement).textContent = clip(instruction);
    byId("replay-facts", HTMLElement).replaceChildren(
      ...facts.flatMap(([name, value]) => (value ? [element("dt", "", name), element("dd", "", clip(value))] : [])),
    );
  });
}
