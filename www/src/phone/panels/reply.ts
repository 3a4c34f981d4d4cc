// The reply to the screen on show.

import { effect } from "@preact/signals-core";
import { describeAction } from "../../policy/describe";
import { byId, element } from "../../ui/dom";
import { clip, counted, sentence } from "../../ui/text";
import { draft, episode, length, move, playable, position, touchable } from "../state";
import { verdictOf } from "./wording";

export function mountReply(): void {
  effect(() => {
    const { decision, player } = move.value ?? {};
    const when = position.value < length.value ? `Step ${position.value + 1}` : "Next step";
    byId("move-by", HTMLElement).textContent = decision ? when + (player ? `, by ${player}` : "") : "";
    const parts = decision && [
      element("p", "headline", ...describeAction(decision.action, decision.label)),
      element("pre", "reply", clip(decision.reply)),
    ];
    byId("move", HTMLElement).replaceChildren(...(parts ?? [drawNoMove()]));
  });
}

function drawNoMove(): HTMLElement {
  return touchable.value && draft.value ? element("pre", "reply draft", draft.value) : element("p", "empty", whyNone());
}

function whyNone(): string {
  if (!episode.value) return "";
  if (playable.value) return "Act on the phone, or let the policy run.";
  const stopped = episode.value.over && episode.value.steps.at(-1)?.decision.action.name !== "Finish";
  const ending = stopped ? "It was stopped at its limit of" : "It took";
  const cause = episode.value.shortfall ? `${sentence(episode.value.shortfall)} ` : "";
  return `${verdictOf(episode.value)}. ${cause}${ending} ${counted(length.value, "step")}. Pick a step to see its reply.`;
}
