// Reads a user's app, inside the phone's worker.

import { bytes } from "../ui/text";
import type { AppSource, OwnApp, PhoneBundle } from "./types";

/** A file is read whole, so one that is far larger than any app's is refused unread. */
const largestFile = 50e6;

export async function readApp(bundle: PhoneBundle, source: AppSource): Promise<OwnApp> {
  const checked = (text: string, locales: string[]) => {
    const file = { stem: source.stem, text };
    return { ...bundle.checkApp(file), file, source, locales };
  };
  if ("file" in source) return checked(await textOf(source.file, "it"), []);

  const { stem, resources, locale } = source;
  const needed = resources.filter(([path]) => bundle.isNeededResource(path, locale));
  const texts = await Promise.all(needed.map(async ([path, file]): Promise<[string, string]> => [path, await textOf(file, path)]));
  return checked(bundle.appFromResources(stem, texts, locale), bundle.resourceLocales(resources.map(([path]) => path)));
}

/** As the program reads it, since an episode holds its app's text: by its byte order mark, and with LF. */
async function textOf(file: File, name: string): Promise<string> {
  if (file.size > largestFile) throw new Error(`${name} is larger than ${bytes(largestFile)}, which no app's file is`);
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${name} could not be read. If it has changed or moved, open it again`);
  });
  const mark = new Uint8Array(content).subarray(0, 2).join();
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[mark] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(content).replaceAll("\r\n", "\n");
  } catch {
    throw new Error(`${name} is not UTF-8; save it as that`);
  }
}
