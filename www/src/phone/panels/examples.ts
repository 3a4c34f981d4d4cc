// The tasks to try, and the opening episode where it waits for a click.

import { effect } from "@preact/signals-core";
import { view } from "../../state";
import { byId, element } from "../../ui/dom";
import { systemHasChinese } from "../../ui/fallback-font";
import { until } from "../../waiting";
import { start } from "../episodes";
import { examples, type Example } from "../examples";
import { awaitsClick } from "../opening";
import { choosePolicy, handOver, isSlow } from "../player";
import { asked, isSame, playable, policy, setup, unstarted } from "../state";
import type { Setup } from "../types";

export function mountExamples(): void {
  // Looking for a font takes time, which the inspector should not wait for.
  void until(() => view.value === "phone").then(() => byId("examples", HTMLElement).append(...examples.map(drawExample)));

  const watch = byId("watch", HTMLButtonElement);
  watch.addEventListener("click", () => {
    byId("play", HTMLElement).focus();
    choosePolicy("model");
    const next = unstarted.value ?? (playable.value ? null : setup.value);
    if (next) void play(next);
    else handOver(Infinity);
  });
  effect(() => {
    if (policy.value === "model") awaitsClick.value = false;
    watch.hidden = !awaitsClick.value;
  });
}

function drawExample({ task, translation }: Example): HTMLElement {
  const example = { task, seed: "0", language: translation ? "zh" : "en" };
  const button = element("button", "chip", task);
  if (translation && systemHasChinese()) Object.assign(button, { lang: "zh", title: translation });
  else if (translation) button.textContent = `${translation} (Chinese)`;
  button.addEventListener("click", (event) => {
    // The second half of a double click would start it again.
    if (event.detail <= 1) void play(example);
  });
  effect(() => {
    button.ariaPressed = String(isSame(example, setup.value));
  });
  return button;
}

async function play(wanted: Setup): Promise<void> {
  await start(wanted);
  if (!asked.value && !isSlow()) handOver(Infinity);
}
