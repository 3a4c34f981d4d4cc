// Stores what this browser needs of the site, once the page has nothing better to do.

import { isStored } from "../models/store";
import { place } from "../policy/runner";
import { pruned } from "../pruner/client";
import { report } from "../state";
import { byId } from "../ui/dom";
import { filesOf, nanoFiles, type BundleName } from "../wasm/bundle";
import { Copy } from "./copy";

/** How long after the first dump is on show, in milliseconds. A visitor who came to paste has done so by then. */
const pause = 2000;

export function keepOffline(): void {
  const release = new URL(import.meta.url).searchParams.get("release");
  if (!release || !("serviceWorker" in navigator)) return;
  const copy = new Copy(release);
  // Held until the page is closed, so that no newer page removes this one's files.
  const inUse = () => new Promise(() => undefined);
  navigator.locks.request(copy.name, { mode: "shared" }, inUse).catch(() => undefined);
  // The page works without a copy, and its next visit tries again.
  keep(copy).catch((error: unknown) => console.info("Tapwright is not stored for offline use.", error));
}

async function keep(copy: Copy): Promise<void> {
  await new Promise<void>((resolve) => report.subscribe((now) => now && resolve()));
  await new Promise((resolve) => setTimeout(resolve, pause));
  await pruned();

  const bundles = (await usefulBundles()).flatMap(filesOf);
  const isOfPage = (path: string) => !/^(pkg|model)\//.test(path) && (path !== "adb.js" || "usb" in navigator);
  const wanted = (listed: string[]) => [...listed.filter(isOfPage), ...bundles, ...nanoFiles];
  await copy.complete(wanted).finally(() => copy.removeOthers());
  // Only now: on a host that alters files, the worker would refuse them.
  await activated(await navigator.serviceWorker.register("service-worker.js"));
  byId("offline", HTMLElement).hidden = false;
}

/** Those that "Automatic" can come to. Any other is stored when it is first used. */
async function usefulBundles(): Promise<BundleName[]> {
  const backends = new Set(["cpu", (await place("auto")).backend] as const);
  const models = (await isStored()) ? (["nano", "vlm"] as const) : (["nano"] as const);
  return ["pruner", "phone", ...models.flatMap((model) => [...backends].map((it) => `${model}-${it}` as const))];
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
