// Dumps and files, in the forms that callers have them.

import { classOf, wrong, type Check } from "./check.js";

/**
 * A file's content. Node's `Buffer` is a `Uint8Array`, and a browser's `File` is a `Blob`. It is not copied, so
 * leave it unchanged until the call has ended.
 */
export type Bytes = Uint8Array | ArrayBuffer | Blob;

/** An Android UI dump or another tool's hierarchy: its text, or its bytes in UTF-8, or in UTF-16 with a byte order mark. */
export type Dump = string | Bytes;

const isBytes = (value: unknown): value is Bytes =>
  ["Uint8Array", "ArrayBuffer", "Blob", "File"].includes(classOf(value));

export const bytes: Check<Bytes> = (value, name) => {
  if (!isBytes(value)) throw wrong(value, name, "a file's content as a Uint8Array, an ArrayBuffer or a Blob");
  return value;
};

export const dump: Check<Dump> = (value, name) => {
  if (typeof value === "string" || isBytes(value)) return value;
  throw wrong(value, name, "a string, a Uint8Array, an ArrayBuffer or a Blob");
};

export function byteLength(content: Bytes): number {
  return "size" in content ? content.size : content.byteLength;
}

export async function readBytes(content: Bytes): Promise<Uint8Array> {
  if (ArrayBuffer.isView(content)) return content;
  return new Uint8Array("size" in content ? await content.arrayBuffer() : content);
}

/** Decodes as the command line does. `TextDecoder` drops a byte order mark, but does not choose the encoding by it. */
export async function readText(content: Dump): Promise<string> {
  if (typeof content === "string") return content;
  const encoded = await readBytes(content);
  const startsWith = (first: number, second: number) => encoded[0] === first && encoded[1] === second;
  const encoding = startsWith(0xff, 0xfe) ? "utf-16le" : startsWith(0xfe, 0xff) ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(encoded);
}
