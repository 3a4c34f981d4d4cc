// The reply to the screen on show, or after the last one, how the episode went.

import { effect } from "@preact/signals-core";
import { describeAction } from "../../policy/describe";
import { byId, element } from "../../ui/dom";
import { clip, sentence } from "../../ui/text";
import { draft, episode, length, move, playable, position, touchable } from "../state";
import { drawFindings } from "./findings";
import { verdictOf } from "./wording";

export function mountReply(): void {
  effect(() => {
    const { decision, player } = move.value ?? {};
    const when = position.value < length.value ? `Step ${position.value + 1}` : "Next step";
    byId("move-by", HTMLElement).textContent = decision ? when + (player ? `, by ${player}` : "") : "";
    const parts = decision && [
      element("p", "headline", ...describeAction(decision.action, decision.label)),
      element("pre", "reply", clip(decision.reply)),
      ...(decision.no_effect ? [element("p", "dim", `It did nothing. ${clip(sentence(decision.no_effect))}`)] : []),
    ];
    byId("move", HTMLElement).replaceChildren(...(parts ?? drawNoMove()));
  });
}

function drawNoMove(): HTMLElement[] {
  if (!episode.value) return [];
  if (touchable.value && draft.value) return [element("pre", "reply draft", draft.value)];
  if (playable.value) return [element("p", "empty", "Act on the phone, or let the policy run.")];
  return [element("p", "headline", verdictOf(episode.value)), element("dl", "facts", ...drawFindings(episode.value))];
}
