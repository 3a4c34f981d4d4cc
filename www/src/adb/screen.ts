// The phone's dump and screenshot, taken side by side.

import type { Size } from "../pruner/types";
import { Printed } from "./printed";
import type { Shell } from "./shell";
import type { Look, ReadDump } from "./types";

export type Screen = Omit<Look, "app" | "field" | "untyped">;

const dumpFile = "/data/local/tmp/tapwright-dump.xml";
/** What uiautomator says, which must not land in the middle of the picture. */
const logFile = "/data/local/tmp/tapwright-dump.log";
const remove = `rm -f ${dumpFile} ${logFile}`;
/** A failed dump exits with 0 and leaves any older file in place. The size is read each time, for foldables. */
const capture =
  `${remove}; uiautomator dump ${dumpFile} >${logFile} 2>&1 & wm size; screencap -p; wait; ` +
  `cat ${logFile} ${dumpFile} 2>/dev/null; ${remove}`;
/** Between two windows there is none to dump, which passes. */
const attempts = 3;

export async function readScreen(shell: Shell, readDump: ReadDump): Promise<Screen> {
  let said = "";
  for (let attempt = 0; attempt < attempts; attempt++) {
    const printed = new Printed((await shell.run((attempt === 0 ? "" : "sleep 0.5; ") + capture)).bytes);
    // uiautomator has waited 10 s for a video, a timer or an animation, so it is no use to try again.
    if (printed.messages.includes("could not get idle state")) {
      return withoutDump(shell, "the screen never settles, so there is no dump");
    }
    const screen = printed.dumpFailure() ?? (await withDump(printed, readDump));
    if (typeof screen !== "string") return screen;
    said = screen;
  }
  return withoutDump(shell, `the dump failed (${said})`);
}

/** Or why the dump cannot be read. */
async function withDump(printed: Printed, readDump: ReadDump): Promise<Screen | string> {
  const { xml } = printed;
  const size = turned(printed.uprightSize(), /<hierarchy[^>]* rotation="[13]"/.test(xml));
  const [reading, shot] = await Promise.all([readDump(xml, size), printed.shot()]);
  if (typeof reading === "string") return reading;
  const dump = { size, xml, elements: reading.elements };
  if (typeof shot === "string") return { ...dump, shot: null, warnings: [`${shot}; going on with the dump alone`] };
  return { ...dump, shot, warnings: [] };
}

async function withoutDump(shell: Shell, why: string): Promise<Screen> {
  // The first screenshot is as old as the failed dump took.
  const command = "wm size; screencap -p; dumpsys window | grep -E 'mCurrentFocus|mFocusedApp'";
  const printed = new Printed((await shell.run(command)).bytes);
  const shot = await printed.shot();
  if (typeof shot === "string") {
    throw new Error(`The phone shows nothing: ${why}, and ${shot}. Wake and unlock it, or leave this screen.`);
  }
  const [upright, isWide] = [printed.uprightSize(), ({ width, height }: Size) => width > height];
  const size = turned(upright, isWide(upright) !== isWide(shot.pixels));
  const front = / u\d+ ([\w.]+)\//.exec(printed.messages)?.[1] ?? "";
  // As `Observation::without_dump` writes it, so that a prompt knows it for a stand-in.
  const node = `<node package="${front}" bounds="[0,0][${size.width},${size.height}]"/>`;
  const xml = `<hierarchy blank="true">${node}</hierarchy>`;
  return { size, xml, elements: null, shot, warnings: [`${why}; going on with the screenshot alone`] };
}

function turned({ width, height }: Size, isSideways: boolean): Size {
  return isSideways ? { width: height, height: width } : { width, height };
}
