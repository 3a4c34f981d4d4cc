// The lists of apps and of one app's templates, and the way in for a user's own apps.

import { computed, effect, signal } from "@preact/signals-core";
import { pickedDirectory } from "../../directory";
import { byId, connectPicker, element } from "../../ui/dom";
import { sourceOf, sourcesIn } from "../app-sources";
import { openApps } from "../own-apps";
import { builtInApps, ownApps } from "../state";
import type { App, Template } from "../types";

const meanings: Record<string, string> = {
  instance: "A template that policies may be trained on",
  template: "Kept out of training, in an app that is not",
  app: "Its whole app is kept out of training",
  described: "Of a described app that policies may be trained on",
  "described-app": "Its whole app is kept out of training",
  custom: "Of an app that you have loaded",
  "needs pixels": "It turns on something that only the screenshot shows",
  "dead end": "It cannot be done, not even by the expert",
};

/** By the split of an app's templates. Any other app is a coded one. */
const groups: Record<string, string> = {
  custom: "Your apps",
  described: "Described apps",
  "described-app": "Described apps, held out",
};

/** A user's app takes the place of a built-in one with its id, as with `--apps`. */
const apps = computed((): App[] => {
  const own = ownApps.value;
  return [...own, ...builtInApps.value.filter(({ id }) => !own.some((app) => app.id === id))];
});
/** The app stays while the task is no template's. */
const chosen = signal({ app: "", template: "" });

const appOf = (name: string) => apps.peek().find(({ templates }) => templates.some((it) => it.name === name));

/** Makes the lists show this template, or none if there is no such one. */
export function showTemplate(name: string | null): void {
  const app = appOf(name ?? "");
  chosen.value = { app: app?.id ?? chosen.peek().app, template: (app && name) ?? "" };
}

/** `pick` is given the template that the user chose, or the first of the app. */
export function mountCatalogue(pick: (template: string) => void): void {
  const [appList, templateList] = [byId("task-app", HTMLSelectElement), byId("template", HTMLSelectElement)];
  appList.addEventListener("change", () => pick(apps.value.find(({ id }) => id === appList.value)?.templates[0]?.name ?? ""));
  templateList.addEventListener("change", () => pick(templateList.value));

  const app = computed(() => apps.value.find(({ id }) => id === chosen.value.app));
  effect(() => {
    appList.replaceChildren(none(), ...drawApps(apps.value));
    appList.value = chosen.peek().app;
  });
  effect(() => {
    templateList.replaceChildren(none(), ...(app.value?.templates.map(drawTemplate) ?? []));
    templateList.value = chosen.peek().template;
  });
  effect(() => {
    [appList.value, templateList.value] = [chosen.value.app, chosen.value.template];
    const template = app.value?.templates.find(({ name }) => name === chosen.value.template);
    byId("task-tags", HTMLElement).replaceChildren(...(template ? drawTags(template) : []));
  });

  mountPickers();
  mountLocale();
}

function mountPickers(): void {
  connectPicker(byId("open-app-files", HTMLElement), byId("app-files", HTMLInputElement), (files) =>
    openApps(Promise.resolve(files.map(sourceOf))),
  );
  connectPicker(byId("open-app-folder", HTMLElement), byId("app-folder", HTMLInputElement), (files) =>
    files.length > 0 ? openApps(sourcesIn(pickedDirectory(files))) : undefined,
  );
}

/** Only an app that was made from a `res` folder has locales. */
function mountLocale(): void {
  const list = byId("locale", HTMLSelectElement);
  const app = computed(() => ownApps.value.find(({ id }) => id === chosen.value.app));
  const draw = () => {
    const { source, locales = [] } = app.value ?? {};
    byId("locale-label", HTMLElement).hidden = locales.length === 0;
    list.replaceChildren(new Option("As the language", ""), ...locales.map((locale) => new Option(locale, locale)));
    list.value = source && "locale" in source ? (source.locale ?? "") : "";
  };
  effect(draw);
  list.addEventListener("change", () => {
    const source = app.value?.source;
    // If the locale cannot be loaded, the list goes back to the one in use.
    if (source) void openApps(Promise.resolve([{ ...source, locale: list.value || null }])).then(draw);
  });
}

function none(): HTMLElement {
  return Object.assign(new Option("None", ""), { disabled: true, hidden: true });
}

/** The brands are invented, so a described app is listed under what it is for. */
function drawApps(all: App[]): HTMLElement[] {
  const groupOf = ({ templates }: App) => groups[templates[0]?.split ?? ""] ?? "Coded apps";
  const optionOf = ({ id, name, category }: App) => new Option([category, name ?? id].filter(Boolean).join(" · "), id);
  return [...new Set(all.map(groupOf))].map((label) => {
    const options = all.filter((app) => groupOf(app) === label).map(optionOf);
    options.sort((one, other) => one.text.localeCompare(other.text, "en"));
    return Object.assign(element("optgroup", "", ...options), { label });
  });
}

/** Only a coded app has templates of several splits. */
function drawTemplate(template: Template): HTMLElement {
  const split = ["template", "app"].includes(template.split) ? [`${template.split} split`] : [];
  return new Option([template.name, ...split, ...cautions(template)].join(" · "), template.name);
}

function cautions({ needsPixels, deadEnd }: Template): string[] {
  return [...(needsPixels ? ["needs pixels"] : []), ...(deadEnd ? ["dead end"] : [])];
}

function drawTags(template: Template): HTMLElement[] {
  const tag = (className: string, text: string, key: string) =>
    Object.assign(element("span", className, text), { title: meanings[key] ?? "" });
  return [tag("tag", `${template.split} split`, template.split), ...cautions(template).map((it) => tag("tag caution", it, it))];
}
