// Reading the package's WebAssembly and model files, from disk or from wherever a bundler has put them.
//
// Each is named as `new URL("tapwright/assets/NAME", import.meta.url)`, written out, which is what bundlers look for.
// That text is both a path beside this script and an export of the package. The dev server of Vite 7 and older moves
// the script away from its files, and then finds them by the second meaning.

type Content = Uint8Array<ArrayBuffer>;

/** Node's. An import of `node:fs` would make bundlers warn or fail. */
declare const process: { getBuiltinModule(name: "node:fs/promises"): { readFile(url: URL): Promise<Content> } };

export async function readAsset(url: URL): Promise<Content> {
  try {
    const isOnDisk = url.protocol === "file:" && typeof process !== "undefined";
    return await (isOnDisk ? process.getBuiltinModule("node:fs/promises").readFile(url) : download(url));
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`cannot load ${url.href}: ${reason}`, { cause });
  }
}

async function download(url: URL): Promise<Content> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered HTTP ${response.status}`);
  // The host of a single-page app answers so for any file that it lacks.
  if (response.headers.get("Content-Type")?.startsWith("text/html")) throw new Error("the server sent a web page");
  return new Uint8Array(await response.arrayBuffer());
}
