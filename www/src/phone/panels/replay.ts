// What an opened file says of itself. This panel stands in for those that play.

import { effect } from "@preact/signals-core";
import { byId } from "../../ui/dom";
import { clip } from "../../ui/text";
import { closeReplay } from "../episodes";
import { replay } from "../state";
import { drawFacts, drawFindings } from "./findings";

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

    const { instruction, template, seed, reading, playedBy } = opened.episode;
    const facts = drawFacts({ File: opened.name, Template: template, Seed: seed, "Read as": reading, "Played by": playedBy });
    byId("replay-instruction", HTMLElement).textContent = clip(instruction);
    byId("replay-facts", HTMLElement).replaceChildren(...facts, ...drawFindings(opened.episode));
  });
}
