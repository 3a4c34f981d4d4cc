// What a file is, by its first bytes: a browser takes the type from the name, which may have no extension.

export type FileKind = "picture" | "episode" | "other";

const pictures = [
  // Also as PowerShell's redirect leaves it: in UTF-16, with its first byte spoilt.
  /^[^<]{1,8}P\0?N\0?G\0?[\r\n]/,
  /^\xff\xd8\xff/,
  /^RIFF[^]{4}WEBP/,
  /^GIF8[79]a/,
  /^BM[^]{4}\0{4}/,
  /^(II\*\0|MM\0\*)/,
  /^[^]{4}ftyp/,
];

export async function kindOf(file: File): Promise<FileKind> {
  // Whoever gets a file that cannot be read says so.
  const bytes = await file.slice(0, 32).arrayBuffer().catch(() => new ArrayBuffer(0));
  const start = String.fromCharCode(...new Uint8Array(bytes));
  if (pictures.some((signature) => signature.test(start))) return "picture";
  if (start.startsWith("PK\x03\x04") || /\.zip$/i.test(file.name)) return "episode";
  return file.type.startsWith("image/") && !/^\s*<(\?xml|hierarchy)/.test(start) ? "picture" : "other";
}
