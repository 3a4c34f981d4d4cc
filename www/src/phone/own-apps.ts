// Loading a user's own apps.

import { messageOf } from "../ui/text";
import { start } from "./episodes";
import { attempt, phone } from "./phone";
import { pause } from "./player";
import { asked, live, ownApps, setup, unstarted } from "./state";
import type { AppSource, OwnApp } from "./types";

/**
 * Loads all of them or none, and starts a task of the first. One that was loaded before is replaced, and its task is
 * started again, so that the user sees what an edit has done. Returns whether they were loaded.
 */
export async function openApps(given: Promise<AppSource[]>): Promise<boolean> {
  pause();
  const loaded: OwnApp[] = [];
  const isLoaded = await attempt(async () => {
    for (const source of await given) {
      const app = await read(source);
      const other = loaded.find(({ id }) => id === app.id)?.source.name;
      if (other) throw new Error(`“${other}” and “${source.name}” both have the id \`${app.id}\`. Rename one of them.`);
      loaded.push(app);
    }
  });
  if (!isLoaded || loaded.length === 0) return false;

  ownApps.value = [...ownApps.value.filter(({ id }) => !loaded.some((app) => app.id === id)), ...loaded];
  const { task = "", seed = "0", language = "en" } = unstarted.value ?? asked.value ?? setup.value ?? {};
  const names = loaded.flatMap(({ templates }) => templates.map(({ name }) => name));
  const template = task === setup.value?.task ? (live.value?.template ?? task) : task;
  await start({ task: names.includes(template) ? task : (names[0] ?? ""), seed, language });
  return true;
}

function read(source: AppSource): Promise<OwnApp> {
  return phone
    .ask((api) => api.readApp(source))
    .catch((error: unknown) => {
      throw new Error(`“${source.name}” could not be loaded. ${messageOf(error)}`);
    });
}
