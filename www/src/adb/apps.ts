// Apps by name and by package. adb cannot read an app's label, so names come from a list or from the package.

import list from "../../../crates/pool/src/phone/apps.tsv";
import type { Shell } from "./shell";
import { excerpt, lettersOf, quoted } from "./text";

/** Each package's names. The first is the one shown. */
const known = new Map(list.split(/\r?\n/).map((line) => [line.split("\t")[0], line.split("\t").slice(1)]));
/** Parts of a package that say nothing about the app. */
const fillers = ["", "android", "androidapp", "app", "apps", "client", "google", "mobile", "sec"];
const category = "-c android.intent.category.LAUNCHER";
const launcherIntent = `-a android.intent.action.MAIN ${category}`;
/** A launcher's: a new task, or the app's own as it was left. */
const launcherFlags = "0x10200000";

/** Chinese and Japanese keyboards write Latin letters in full width. */
const plain = (name: string) => lettersOf(name.replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))).toLowerCase();

/** `com.daymere.calendar` is "Daymere Calendar". */
export function nameOf(id: string): string {
  const words = id.split(/[._]/).slice(1).filter((word) => !fillers.includes(word) && /^\p{ASCII}*$/u.test(word));
  const distinct = words.filter((word, at) => word !== words[at - 1]);
  return known.get(id)?.[0] ?? (distinct.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(" ") || id);
}

/** The apps that can be launched. */
export class Apps {
  /** By package: `PACKAGE/ACTIVITY` of its first screen, where the phone tells it. */
  private readonly screens = new Map<string, string | undefined>();

  static async of(shell: Shell): Promise<Apps> {
    const listing = await shell.lines(`cmd package query-activities --brief ${launcherIntent}`);
    const apps = new Apps(listing.filter((line) => line.includes("/")));
    if (apps.screens.size > 0) return apps;
    // Before Android 7 there is no `cmd`.
    return new Apps((await shell.read("pm list packages")).match(/(?<=^package:).*/gm) ?? []);
  }

  private constructor(entries: string[]) {
    for (const entry of entries) {
      const [, id, activity] = /^([\w.]+)(\/.*)?$/.exec(entry) ?? [];
      if (id && !this.screens.has(id)) this.screens.set(id, activity && entry);
    }
  }

  /** Each opens its app. Apps that would share a name go by their packages. */
  names(): string[] {
    const ids = [...this.screens.keys()];
    const all = ids.map((id) => plain(nameOf(id)));
    return ids.map((id, at) => (all.filter((other) => other === all[at]).length === 1 ? nameOf(id) : id));
  }

  /** Opens the one app with this package, else this name, else this word in its name. It guesses no further. */
  launchCommand(wanted: string): { command: string } | { refusal: string } {
    const isIt = (name: string) => plain(wanted) !== "" && plain(name) === plain(wanted);
    const ways: ((id: string) => boolean)[] = [
      (id) => id.toLowerCase() === wanted.trim().toLowerCase(),
      (id) => isIt(nameOf(id)),
      (id) => known.get(id)?.some(isIt) ?? false,
      (id) => nameOf(id).split(" ").some(isIt),
    ];
    const found = ways.map((way) => [...this.screens.keys()].filter(way)).find((ids) => ids.length > 0) ?? [];
    const [id] = found;
    if (!id) return { refusal: `no app is called "${excerpt(wanted)}", so none was opened; Launch also takes a package` };
    if (found.length > 1) return { refusal: `"${excerpt(wanted)}" could be any of ${found.join(", ")}, so none was opened` };

    const screen = this.screens.get(id);
    if (screen) return { command: `am start ${launcherIntent} -f ${launcherFlags} -n ${quoted(screen)}` };
    // The last resort, since monkey turns auto-rotation on. It needs that flag on a phone without hardware keys.
    return { command: `monkey --pct-syskeys 0 -p ${id} ${category} 1` };
  }
}
