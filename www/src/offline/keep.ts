// Stores what this browser needs of the site, once the page has nothing better to do.

import { isStored } from "../models/store";
import { isOpeningLoading } from "../phone/opening";
import { live, pending } from "../phone/state";
import { hasGpu } from "../policy/adapter";
import { pruned } from "../pruner/client";
import { report } from "../state";
import { byId } from "../ui/dom";
import { sleep, until, untilAborted } from "../waiting";
import { cjkFont, filesOf, nanoFiles, type BundleName } from "../wasm/bundle";
import { Copy, folder, Unavailable } from "./copy";

/** How long after the first dump or phone is on show, in milliseconds. A visitor who came to paste has done so by then. */
const pause = 2000;
/** How long to wait for that, which may never come if the network has gone. */
const patience = 10_000;
/** The waits between two tries double from `pause` up to this. */
const longestWait = 60_000;

const nextOnline = () => new Promise((resolve) => addEventListener("online", resolve, { once: true }));

function ownCopy(): Copy | undefined {
  const release = new URL(import.meta.url).searchParams.get("release");
  return release && "serviceWorker" in navigator ? new Copy(release) : undefined;
}

/** For a file that has just been used. On a first visit, no service worker may have seen it pass. */
export function keepFile(path: string): void {
  ownCopy()?.file(path).catch(() => undefined);
}

export function keepOffline(): void {
  const copy = ownCopy();
  if (!copy) return;
  // Held until the page is closed, so that no newer page removes this one's files.
  const inUse = () => new Promise(() => undefined);
  navigator.locks.request(copy.name, { mode: "shared" }, inUse).catch(() => undefined);
  void keepTrying(copy);
}

async function keepTrying(copy: Copy): Promise<void> {
  const shown = until(() => report.value !== null || live.value !== null);
  await untilAborted(shown, AbortSignal.timeout(patience)).catch(() => undefined);
  await sleep(pause);
  await pruned();
  // On a slow line, the model would hold up the phone that the visitor is waiting for, or be downloaded twice.
  await until(() => pending.value === 0 && !isOpeningLoading.value);
  for (let wait = pause; ; wait = Math.min(2 * wait, longestWait)) {
    const online = nextOnline();
    try {
      await keep(copy);
      return;
    } catch (error) {
      console.info("Tapwright is not stored for offline use.", error);
      // A failed fetch is a TypeError. Waiting does not mend full storage or altered files.
      if (!(error instanceof TypeError || error instanceof Unavailable)) return;
    }
    await Promise.race([online, sleep(wait)]);
  }
}

async function keep(copy: Copy): Promise<void> {
  const bundles = (await usefulBundles()).flatMap(filesOf);
  // Whoever needed the font with an earlier release keeps it.
  const font = (await caches.match(folder + cjkFont, { ignoreSearch: true })) ? [cjkFont] : [];
  const isOfPage = (path: string) => !/^(pkg|model|fonts)\//.test(path) && (path !== "adb.js" || "usb" in navigator);
  const wanted = (listed: string[]) => [...listed.filter(isOfPage), ...bundles, ...nanoFiles, ...font];
  await copy.complete(wanted).finally(() => copy.removeOthers());
  // Only now: on a host that alters files, the worker would refuse them.
  await activated(await navigator.serviceWorker.register("service-worker.js"));
  byId("offline", HTMLElement).hidden = false;
}

/** Those that "Automatic" can come to. Any other is stored when it is first used. */
async function usefulBundles(): Promise<BundleName[]> {
  const backends = (await hasGpu()) ? (["cpu", "webgpu"] as const) : (["cpu"] as const);
  const models = (await isStored()) ? (["nano", "vlm"] as const) : (["nano"] as const);
  return ["pruner", "phone", ...models.flatMap((model) => backends.map((it) => `${model}-${it}` as const))];
}

/** `navigator.serviceWorker.ready` would also take the worker of a copy in a folder above. */
function activated({ active, waiting, installing }: ServiceWorkerRegistration): Promise<void> {
  const worker = active ?? waiting ?? installing;
  return new Promise((resolve) => {
    const check = () => worker?.state === "activated" && resolve();
    worker?.addEventListener("statechange", check);
    check();
  });
}
