// Answers the page's requests from the stored copy of its release. It holds nothing of any one release itself.

import { Copy, firstFiles, folder, Mismatch, storedPage } from "./copy";

/** TypeScript's `dom` and `webworker` libraries exclude each other, so this is the part of the second in use. */
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  registration: ServiceWorkerRegistration;
};

/** How long the host may take to send the page before the stored one is shown, in milliseconds. */
const patience = 3000;

self.addEventListener("install", (event) => event.waitUntil(self.skipWaiting()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
// Anything else, such as a download from the hub or another folder's file, never passes through here.
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname, searchParams } = new URL(request.url);
  if (request.method !== "GET" || !(origin + pathname).startsWith(folder)) return;
  const [path, release] = [(origin + pathname).slice(folder.length), searchParams.get("release")];
  if (request.mode === "navigate") {
    if (path === "" || path === "index.html") event.respondWith(page(request));
  } else if (release && path !== "release.json") {
    event.respondWith(file(request, new Copy(release), path));
  }
});

/** The host comes first, so that a new release, or another site at this address, shows at once. */
async function page(request: Request): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const late = new Promise<false>((resolve) => setTimeout(resolve, patience, false));
  if (await Promise.race([fresh.then(isUsable), late]).catch(() => false)) return fresh;
  return (await storedPage().catch(() => undefined)) ?? fresh;
}

async function isUsable(page: Response): Promise<boolean> {
  if (!page.ok) return page.status < 500;
  const release = /main\.js\?release=(\w+)/.exec(await page.clone().text())?.[1];
  return !release || !(await new Copy(release).isHalfUploaded().catch(() => false));
}

async function file(request: Request, copy: Copy, path: string): Promise<Response> {
  try {
    const known = await copy.file(path);
    if (known) return known;
  } catch (error) {
    if (error instanceof Mismatch) return refuse(copy, path);
  }
  return fetch(request);
}

async function refuse(copy: Copy, path: string): Promise<Response> {
  // A host that has begun to alter files would leave the page blank for good. Without this worker it runs again.
  if (firstFiles.includes(path) && (await copy.isOnHost())) await self.registration.unregister();
  return new Response(null, { status: 410 });
}
