// The task panel: a template or an instruction, and a seed.

import { effect } from "@preact/signals-core";
import { byId, element } from "../../ui/dom";
import { showNotices } from "../../ui/notice";
import { saveSetAside, start } from "../episodes";
import { live, setAside, setup, templates, unstarted, type Setup } from "../state";
import type { Template } from "../types";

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
  const rescue = byId("save-set-aside", HTMLButtonElement);
  rescue.addEventListener("click", () => void saveSetAside());
  effect(() => {
    rescue.hidden = setAside.value === null;
  });
  setup.subscribe((now) => {
    const episode = live.peek();
    if (!now || !episode) return;
    [instruction.value, seed.value, list.value] = [episode.instruction, now.seed, episode.template ?? ""];
    unstarted.value = null;
    showTemplate(templates.peek().find(({ name }) => name === episode.template));
    const warning = episode.whyUnscored && `This task runs unscored: ${episode.whyUnscored}`;
    showNotices(byId("task-notices", HTMLElement), [{ kind: "warning", text: warning }]);
  });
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
