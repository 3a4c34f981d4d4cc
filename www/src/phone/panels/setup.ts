// The task panel: a template or an instruction, and a seed.

import { effect } from "@preact/signals-core";
import { byId, element } from "../../ui/dom";
import { showNotices } from "../../ui/notice";
import { start } from "../episodes";
import { live, setup, templates } from "../state";
import type { Template } from "../types";

const splits: Record<string, string> = {
  instance: "A template that policies may be trained on",
  template: "Kept out of training, in an app that is not",
  app: "Its whole app is kept out of training",
};

export function mountSetup(): void {
  const form = byId("setup", HTMLFormElement);
  const list = byId("template", HTMLSelectElement);
  const instruction = byId("instruction", HTMLTextAreaElement);
  const seed = byId("seed", HTMLInputElement);

  const isEdited = () => instruction.value.trim() !== live.peek()?.instruction;
  const labelButton = () => (byId("start-label", HTMLElement).textContent = isEdited() ? "Start" : "Restart");
  const begin = (task: string) => void start({ task, seed: seed.value.trim() || "0" });

  // Words that a template drew stand for the template, so that another seed draws others.
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    begin(isEdited() ? instruction.value.trim() || list.value : (setup.value?.task ?? ""));
  });
  list.addEventListener("change", () => begin(list.value));
  byId("new-seed", HTMLElement).addEventListener("click", () => {
    seed.value = String(Math.floor(Math.random() * 100_000));
    form.requestSubmit();
  });
  seed.addEventListener("input", () => (byId("start-label", HTMLElement).textContent = "Start"));
  instruction.addEventListener("input", labelButton);
  instruction.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });

  effect(() => list.replaceChildren(...drawOptions(templates.value)));
  setup.subscribe((now) => {
    const episode = live.peek();
    if (!now || !episode) return;
    [instruction.value, seed.value, list.value] = [episode.instruction, now.seed, episode.template ?? ""];
    labelButton();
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
    Object.assign(element("span", "tag", `${template.split} split`), { title: splits[template.split] ?? "" }),
    ...cautions(template).map((caution) => element("span", "tag caution", caution)),
  ];
  byId("task-tags", HTMLElement).replaceChildren(...(tags ?? []));
}
