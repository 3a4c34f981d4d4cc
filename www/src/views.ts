// The address's hash decides the view, and names the phone's task: `#phone?task=contacts.add&seed=3&language=zh`.

import { effect } from "@preact/signals-core";
import { start } from "./phone/episodes";
import { playOpening } from "./phone/opening";
import { isSame, setup } from "./phone/state";
import { view } from "./state";
import { byId } from "./ui/dom";

let hasShownPhone = false;

export function mountViews(): void {
  addEventListener("hashchange", () => followAddress());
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

/** For a file that the view is to show. */
export function showView(name: typeof view.value): void {
  if (view.value === name) return;
  history.pushState(null, "", byId(`${name}-link`, HTMLAnchorElement).href);
  followAddress({ forFile: true });
}

function followAddress({ forFile = false } = {}): void {
  const [, query] = /^#phone(\?.*|)$/.exec(location.hash) ?? [];
  view.value = query === undefined ? "inspector" : "phone";
  if (query === undefined) return;

  const [asked, now] = [new URLSearchParams(query), setup.value];
  const [task, seed] = [asked.get("task")?.trim() ?? now?.task ?? "", asked.get("seed") ?? now?.seed ?? "0"];
  const language = asked.get("language") ?? (asked.has("task") ? undefined : now?.language) ?? "en";
  const opens = !hasShownPhone && !forFile && !["task", "seed", "language"].some((key) => asked.has(key));
  hasShownPhone = true;
  if (!isSame({ task, seed, language }, now)) void (opens ? playOpening : start)({ task, seed, language });
}
