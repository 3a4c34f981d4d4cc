// The task panel: a template or an instruction, and a seed.

import { effect } from "@preact/signals-core";
import { byId, element } from "../../ui/dom";
import { showNotices } from "../../ui/notice";
import { start } from "../episodes";
import { asked, live, setup, templates, unstarted } from "../state";
import type { Setup, Template } from "../types";

const meanings: Record<string, string> = {
  instance: "A template that policies may be trained on",
  template: "Kept out of training, in an app that is not",
  app: "Its whole app is kept out of training",
  "needs pixels": "It turns on something that only the screenshot shows",
  "dead end": "It cannot be done, not even by the expert",
};

export function mountSetup(): void {
  const form = byId("setup", HTMLFormElement);
  const list = byId("template", HTMLSelectElement);
  const instruction = byId("instruction", HTMLTextAreaElement);
  const seed = byId("seed", HTMLInputElement);

  const held = (task: string): Setup => ({ task, seed: seed.value.trim() || "0" });
  const noteEdits = () => {
    const [text, now] = [instruction.value.trim(), setup.peek()];
    // Words that a template drew stand for the template, so that another seed draws others.
    const wanted = held(now && text === live.peek()?.instruction ? now.task : text || list.value);
    unstarted.value = wanted.task === now?.task && wanted.seed === now.seed ? null : wanted;
  };

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    noteEdits();
    void start(unstarted.value ?? setup.value ?? held(""));
  });
  list.addEventListener("change", () => void start(held(list.value)));
  byId("new-seed", HTMLElement).addEventListener("click", () => {
    seed.value = String(Math.floor(Math.random() * 100_000));
    form.requestSubmit();
  });
  for (const field of [seed, instruction]) field.addEventListener("input", noteEdits);
  instruction.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });

  effect(() => list.replaceChildren(...drawOptions(templates.value)));
  effect(() => {
    byId("start-label", HTMLElement).textContent = unstarted.value || !setup.value ? "Start" : "Restart";
  });
  const fit = fitToText(instruction);
  // The panel goes on showing what was asked for, so that Start tries just that again.
  asked.subscribe((wanted) => {
    if (!wanted) return;
    seed.value = wanted.seed;
    if (wanted.task && wanted.task !== setup.peek()?.task) [instruction.value, list.value] = [wanted.task, wanted.task];
    fit();
    noteEdits();
  });
  setup.subscribe((now) => {
    const episode = live.peek();
    if (!now || !episode) return;
    [instruction.value, seed.value, list.value] = [episode.instruction, now.seed, episode.template ?? ""];
    unstarted.value = null;
    fit();
    showTemplate(templates.peek().find(({ name }) => name === episode.template));
    const warning = episode.whyUnscored && `This task runs unscored: ${episode.whyUnscored}`;
    showNotices(byId("task-notices", HTMLElement), [{ kind: "warning", text: warning }]);
  });
}

/** Keeps a box as tall as its text. The returned function is for text that a script has put in. */
function fitToText(box: HTMLTextAreaElement): () => void {
  const fit = () => {
    box.style.height = "auto";
    if (box.scrollHeight > box.clientHeight) box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  };
  box.addEventListener("input", fit);
  // In the next frame, since the observer must not change the size that it has just reported.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(box);
  return fit;
}

function drawOptions(all: Template[]): HTMLElement[] {
  const groups = new Map<string, HTMLOptGroupElement>();
  for (const template of all) {
    const [app = ""] = template.name.split(".");
    const group = groups.get(app) ?? Object.assign(element("optgroup", ""), { label: app });
    const split = template.split === "instance" ? [] : [`${template.split} split`];
    group.append(new Option([template.name, ...split, ...cautions(template)].join(" · "), template.name));
    groups.set(app, group);
  }
  return [Object.assign(new Option("None", ""), { disabled: true, hidden: true }), ...groups.values()];
}

function cautions({ needsPixels, deadEnd }: Template): string[] {
  return [...(needsPixels ? ["needs pixels"] : []), ...(deadEnd ? ["dead end"] : [])];
}

function showTemplate(template: Template | undefined): void {
  const tags = template && [
    Object.assign(element("span", "tag", `${template.split} split`), { title: meanings[template.split] ?? "" }),
    ...cautions(template).map((caution) =>
      Object.assign(element("span", "tag caution", caution), { title: meanings[caution] ?? "" }),
    ),
  ];
  byId("task-tags", HTMLElement).replaceChildren(...(tags ?? []));
}
