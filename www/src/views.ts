// The address's hash decides the view, and names the phone's task: `#phone?task=contacts.add&seed=3&language=zh`.

import { effect } from "@preact/signals-core";
import { start } from "./phone/episodes";
import { isSame, setup } from "./phone/state";
import { view } from "./state";
import { byId } from "./ui/dom";

export function mountViews(): void {
  addEventListener("hashchange", followAddress);
  followAddress();

  effect(() => {
    for (const name of ["inspector", "phone"]) {
      byId(`${name}-view`, HTMLElement).hidden = view.value !== name;
      byId(`${name}-link`, HTMLElement).ariaCurrent = view.value === name ? "page" : null;
    }
  });
  setup.subscribe((now) => {
    if (!now) return;
    const { task, seed, language } = now;
    const hash = `#phone?${new URLSearchParams({ task, seed, ...(language !== "en" && { language }) }).toString()}`;
    byId("phone-link", HTMLAnchorElement).href = hash;
    if (view.value === "phone") history.replaceState(null, "", hash);
  });
}

export function showView(name: typeof view.value): void {
  if (view.value === name) return;
  history.pushState(null, "", byId(`${name}-link`, HTMLAnchorElement).href);
  followAddress();
}

function followAddress(): void {
  const [, query] = /^#phone(\?.*|)$/.exec(location.hash) ?? [];
  view.value = query === undefined ? "inspector" : "phone";
  if (query === undefined) return;

  const [asked, now] = [new URLSearchParams(query), setup.value];
  const [task, seed] = [asked.get("task")?.trim() ?? now?.task ?? "", asked.get("seed") ?? now?.seed ?? "0"];
  const language = asked.get("language") ?? (asked.has("task") ? undefined : now?.language) ?? "en";
  if (!isSame({ task, seed, language }, now)) void start({ task, seed, language });
}
