// The task panel: a template or an instruction, a seed and a language.

import { effect } from "@preact/signals-core";
import { byId, element } from "../../ui/dom";
import { showNotices } from "../../ui/notice";
import { clip } from "../../ui/text";
import { start } from "../episodes";
import { asked, isSame, live, setup, unstarted } from "../state";
import type { Setup } from "../types";
import { mountCatalogue, showTemplate } from "./catalogue";

export function mountSetup(): void {
  const form = byId("setup", HTMLFormElement);
  const list = byId("template", HTMLSelectElement);
  const instruction = byId("instruction", HTMLTextAreaElement);
  const seed = byId("seed", HTMLInputElement);
  const language = byId("language", HTMLSelectElement);

  const held = (task: string): Setup => ({ task, seed: seed.value.trim() || "0", language: language.value || "en" });
  const noteEdits = () => {
    const [text, now] = [instruction.value.trim(), setup.peek()];
    // Words that a template drew stand for the template, so that another seed draws others.
    const wanted = held(now && text === live.peek()?.instruction ? now.task : text || list.value);
    unstarted.value = isSame(wanted, now) ? null : wanted;
  };

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    noteEdits();
    void start(unstarted.value ?? setup.value ?? held(""));
  });
  mountCatalogue((template) => void start(held(template)));
  language.addEventListener("change", () => {
    noteEdits();
    // Typed words have a language of their own, so their template is drawn anew. Words not yet started are kept.
    if (list.value && unstarted.value?.task === setup.value?.task) void start(held(list.value));
  });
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

  effect(() => {
    byId("start-label", HTMLElement).textContent = unstarted.value || !setup.value ? "Start" : "Restart";
  });
  const fit = fitToText(instruction);
  /** The fields that the user has edited while the phone was loading. Its first task leaves them as they are. */
  const early = new Set<HTMLElement>();
  for (const field of [seed, instruction, language]) {
    field.addEventListener("input", () => live.peek() ?? early.add(field));
  }
  // The panel goes on showing what was asked for, so that Start tries just that again.
  asked.subscribe((wanted) => {
    if (!wanted) return;
    early.clear();
    seed.value = wanted.seed;
    language.value = wanted.language;
    language.value ||= "en";
    if (wanted.task && wanted.task !== setup.peek()?.task) {
      instruction.value = wanted.task;
      showTemplate(wanted.task);
    }
    fit();
    noteEdits();
  });
  setup.subscribe((now) => {
    const episode = live.peek();
    if (!now || !episode) return;
    for (const [field, value] of [[instruction, episode.instruction], [seed, now.seed], [language, now.language]] as const) {
      if (!early.has(field) || !field.value) field.value = value;
    }
    unstarted.value = null;
    fit();
    showTemplate(episode.template);
    if (early.size > 0) noteEdits();
    early.clear();
    const reading = episode.reading ? [element("span", "caption", "Read as"), " ", clip(episode.reading)] : [];
    byId("reading", HTMLElement).replaceChildren(...reading);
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
