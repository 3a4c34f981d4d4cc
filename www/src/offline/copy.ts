// The site's files in the browser's Cache Storage: one copy for each folder and release.
//
// `build.js` names a release after its files, and lists their hashes in `release.json`. The page asks for every file
// with `?release=NAME`, so it is always known which release a request belongs to.

import { digestOf } from "../digest";

/** What `release.json` holds. */
interface Listing {
  release: string;
  /** Each file's SHA-256, by its path. */
  files: Partial<Record<string, string>>;
}

/** The host's file is not the one that the page was built with. */
export class Mismatch extends Error {}

/** The host, or a gateway in front of it, cannot answer just now. */
export class Unavailable extends Error {}

function failIfUnavailable(response: Response | undefined): void {
  if (response && response.status >= 500) throw new Unavailable(`The host answered HTTP ${response.status}.`);
}

export const folder = new URL(".", location.href).href;
/** An origin's storage is shared by all of its folders. */
const prefix = `tapwright-site ${folder} `;
const listKey = `${folder}release.json`;
/** It is stored last, so a copy that has it is whole. */
const pageKey = `${folder}index.html`;
/** Without these the page cannot even say what is wrong. */
export const firstFiles = ["main.js", "style.css"];

const keyOf = (path: string, hash: string) => `${folder}${path}?sha256=${hash}`;

export class Copy {
  /** Of its cache, and of the lock that each open page of this release shares. */
  readonly name: string;

  constructor(private readonly release: string) {
    this.name = prefix + release;
  }

  /** The stored file, or else the host's once it is checked. There is none if the release does not list it. */
  async file(path: string): Promise<Response | undefined> {
    const { release, files } = await this.listing();
    const hash = files[path];
    // Such as a file of another copy of the site, in a folder below this one.
    if (!hash) return undefined;
    if (release !== this.release) throw new Mismatch(`The host has replaced ${path}.`);
    const key = keyOf(path, hash);
    const stored = await caches.match(key, { cacheName: this.name });
    if (stored) return stored;
    const isRight = async (body: Blob) => hash === (await digestOf("SHA-256", await body.arrayBuffer()));
    // Most of a release's bytes, the model, are those of the last one.
    const file = (await caches.match(key)) ?? (await this.fetchChecked(path, isRight));
    if (file.ok) await this.store(key, file.clone());
    return file;
  }

  /** Stores the page and the files that are `wanted`, and fails unless all of them are there afterwards. */
  async complete(wanted: (listed: string[]) => string[]): Promise<void> {
    const { files } = await this.listing();
    const paths = wanted(Object.keys(files));
    // `cargo xtask serve` builds the page before the model.
    if (!paths.every((path) => path in files)) throw new Error("The release lacks some of its files.");
    const cache = await caches.open(this.name);
    for (const path of paths) {
      failIfUnavailable(await this.file(path));
      if (!(await cache.match(folder + path, { ignoreSearch: true }))) throw new Error(`${path} was not stored.`);
    }
    if (await cache.match(pageKey)) return;
    // By its release and not by a hash, since many hosts add to HTML.
    const page = await this.fetchChecked("index.html", async (body) => (await body.text()).includes(this.release));
    failIfUnavailable(page);
    if (!page.ok) throw new Error("index.html was not stored.");
    await cache.put(pageKey, page);
  }

  /** Whether the host says that this is its release. */
  async isOnHost(): Promise<boolean> {
    return (await this.fetchListing())?.release === this.release;
  }

  /** Whether the host has this release's page, but still another release's list or first files. */
  async isHalfUploaded(): Promise<boolean> {
    if (await pageIn(this.name)) return false;
    const listing = await this.fetchListing();
    if (listing?.release !== this.release) return listing !== undefined;
    const isStale = async (path: string) => {
      const response = await fetch(`${folder}${path}?release=${this.release}`, { cache: "no-store" });
      const hash = await digestOf("SHA-256", await response.arrayBuffer());
      // What a host has altered is no release's file, and waiting would not mend it.
      return hash !== listing.files[path] && (await caches.match(keyOf(path, hash))) !== undefined;
    };
    return (await Promise.all(firstFiles.map(isStale))).includes(true);
  }

  /** Removes the folder's other copies, but for those of open pages and the one to fall back on. */
  async removeOthers(): Promise<void> {
    const { held = [] } = await navigator.locks.query();
    const spared = [(await pageIn(this.name)) ? this.name : await newestWhole(), ...held.map(({ name }) => name)];
    for (const name of await copies()) if (!spared.includes(name)) await caches.delete(name);
  }

  /** This release's, or the host's if it has moved on before that was stored. */
  private async listing(): Promise<Listing> {
    const stored = await caches.match(listKey, { cacheName: this.name });
    if (stored) return (await stored.json()) as Listing;
    const listing = await this.fetchListing();
    if (!listing) throw new Unavailable("The host has no list of its files.");
    if (listing.release === this.release) await this.store(listKey, Response.json(listing));
    return listing;
  }

  private async fetchListing(): Promise<Listing | undefined> {
    const response = await fetch(`${listKey}?release=${this.release}`, { cache: "no-store" });
    return response.ok ? ((await response.json()) as Listing) : undefined;
  }

  /** A host's refusal is passed on as it is. */
  private async fetchChecked(path: string, isRight: (body: Blob) => Promise<boolean>): Promise<Response> {
    // The browser's own cache saves a second download, but may hold what the host sent in the middle of an upload.
    for (const cache of ["default", "reload"] as const) {
      const response = await fetch(`${folder}${path}?release=${this.release}`, { cache });
      if (!response.ok) return response;
      const body = await response.blob();
      if (!(await isRight(body))) continue;
      // A new response, since one that was redirected cannot open a page. Its body is unpacked by now.
      const headers = new Headers(response.headers);
      for (const name of ["Content-Encoding", "Vary"]) headers.delete(name);
      headers.set("Content-Length", String(body.size));
      return new Response(body, { headers });
    }
    throw new Mismatch(`The host's ${path} is not that of this release.`);
  }

  /** Full storage must not keep a file from the page. */
  private async store(key: string, file: Response): Promise<void> {
    await caches.open(this.name).then((cache) => cache.put(key, file)).catch(() => undefined);
  }
}

/** The page of the newest whole copy. */
export async function storedPage(): Promise<Response | undefined> {
  const name = await newestWhole();
  return name === undefined ? undefined : pageIn(name);
}

const pageIn = (cacheName: string) => caches.match(pageKey, { cacheName });

/** Oldest first. */
async function copies(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(prefix));
}

async function newestWhole(): Promise<string | undefined> {
  for (const name of (await copies()).reverse()) if (await pageIn(name)) return name;
  return undefined;
}
