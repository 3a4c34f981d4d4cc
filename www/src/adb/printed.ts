// The output of a command that looks at the screen, taken apart. Each part may be empty.

import type { Size } from "../pruner/types";
import { textOf } from "./shell";
import { excerpt } from "./text";
import type { Shot } from "./types";

/** Neither is UTF-8, so no text can pass for them. */
const pngStart = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
const pngEnd = [0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82];
const sizes = /(?:Physical|Override) size: (\d+)x(\d+)/g;
const heldByAnother = "uiautomator ends at once, as it does beside another automation client such as Appium";

export class Printed {
  /** All else, such as the warning that foldables print ahead of the picture. No text of the screen is in it. */
  readonly messages: string;
  readonly xml: string;
  private readonly png: Uint8Array<ArrayBuffer>;

  constructor(bytes: Uint8Array<ArrayBuffer>) {
    const isAt = (mark: number[]) => (first: number, at: number) =>
      first === mark[0] && mark.every((byte, offset) => bytes[at + offset] === byte);
    const [first, last] = [bytes.findIndex(isAt(pngStart)), bytes.findLastIndex(isAt(pngEnd))];
    const [start, end] = first >= 0 && last > first ? [first, last + pngEnd.length] : [0, 0];
    this.png = bytes.subarray(start, end);

    const text = textOf(bytes.subarray(0, start)) + textOf(bytes.subarray(end));
    const dump = /<\?xml|<hierarchy/.exec(text)?.index ?? text.length;
    [this.messages, this.xml] = [text.slice(0, dump), text.slice(dump)];
  }

  /** Why `xml` is no dump of this screen, as far as the messages tell. */
  dumpFailure(): string | undefined {
    if (/Killed|already registered/.test(this.messages)) return heldByAnother;
    // Where the old file could not be removed, it follows the error.
    const error = /^.*ERROR:.*$/m.exec(this.messages);
    if (error) return excerpt(error[0]);
    // The shell does not report that a job in the background was killed.
    return this.xml ? undefined : excerpt(this.messages.split(sizes).at(-1) ?? "") || heldByAnother;
  }

  /** An override comes last, and is what touches and dumps go by. */
  uprightSize(): Size {
    const found = [...this.messages.matchAll(sizes)].at(-1);
    if (!found) throw new Error(`The phone tells no screen size: ${excerpt(this.messages)}`);
    return { width: Number(found[1]), height: Number(found[2]) };
  }

  /** Or why there is none. */
  async shot(): Promise<Shot | string> {
    if (this.png.length === 0) return "the phone refuses a screenshot, as it does on a secure screen";
    const file = new Blob([this.png], { type: "image/png" });
    const pixels = await decode(file).catch(() => undefined);
    if (!pixels) return "the screenshot is not a readable picture";
    return isBlack(pixels) ? "the screenshot is black, as it is on a secure screen" : { file, pixels };
  }
}

async function decode(file: Blob): Promise<ImageData | undefined> {
  const bitmap = await createImageBitmap(file);
  const { width, height } = bitmap;
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  canvas?.drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas?.getImageData(0, 0, width, height);
}

/** The system's bars stay visible above and below a secure window. */
function isBlack({ data, width, height }: ImageData): boolean {
  const margin = 4 * Math.floor((width * height) / 10);
  return data.subarray(margin, data.length - margin).every((value, at) => value === 0 || at % 4 === 3);
}
