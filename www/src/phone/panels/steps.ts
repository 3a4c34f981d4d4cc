// The list of steps, with the buttons that save and open one.

import { effect, untracked } from "@preact/signals-core";
import { describeAction, markUnsure } from "../../policy/describe";
import { byId, connectPicker, element } from "../../ui/dom";
import { openEpisode, saveEpisode } from "../episodes";
import { episode, length, lookAt, position, replay } from "../state";
import { RowList } from "./row-list";
import { endOf, verdictOf } from "./wording";

export function mountSteps(): void {
  const list = new RowList(byId("steps", HTMLElement), { draw: drawStep, current: position, pick: lookAt });
  effect(() => {
    const rows = episode.value?.screens.length ?? 0;
    untracked(() => list.reset(rows));
  });

  const save = byId("save-episode", HTMLButtonElement);
  save.addEventListener("click", () => void saveEpisode());
  connectPicker(byId("open-episode", HTMLElement), byId("episode-file", HTMLInputElement), (files) => {
    void openEpisode(files);
  });
  effect(() => {
    save.disabled = length.value === 0 || replay.value !== null;
  });
}

function drawStep(index: number): HTMLElement {
  const shown = episode.value;
  const { decision, player } = shown?.steps[index] ?? {};
  const row = element("div", "row step-row", element("span", "number", decision ? String(index + 1) : ""), " ");
  if (decision) row.append(...describeAction(decision.action, decision.label), ...markUnsure(decision));
  else row.append(element("span", "verb", endOf(shown)), " ", element("span", "object", verdictOf(shown)));
  if (decision?.no_effect) row.append(" ", element("span", "tag caution", "no effect"));
  if (player) row.append(" ", element("span", player === "user" ? "tag kept" : "tag", player));
  row.role = "option";
  return row;
}
