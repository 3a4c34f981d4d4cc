// The download of the hub's model. It is a job of its own, so that nothing but "Cancel" throws its bytes away.

import { signal } from "@preact/signals-core";
import type { Status } from "../ui/progress";
import { bytes } from "../ui/text";
import { hubModel, listFiles, sizeOf } from "./hub";
import { clearStore, isStored, store, withStore } from "./store";

/** How it is going, while there is one. */
export const downloading = signal<Status | null>(null);

/** A download may be this much larger than was stated before the user is asked again. */
const leeway = 1.05;

/** Null once the model is stored, or else the size that the user has not agreed to. */
type Outcome = Promise<number | null>;

let job: { controller: AbortController; outcome: Outcome } | undefined;

/** Starts the download, or joins the one that is under way. */
export function download(agreedSize: number): Outcome {
  if (job) return job.outcome;
  const controller = new AbortController();
  const { signal } = controller;
  const report = (status: Status) => {
    if (!signal.aborted) downloading.value = status;
  };
  report({ text: `Waiting to download ${hubModel.name}, which another tab may be doing…`, share: null });
  const outcome = withStore(() => fetchAll(agreedSize, signal, report), { signal }).finally(() => {
    if (job?.controller === controller) cancelDownload();
  });
  // It may end after another model was chosen, when nobody waits for it.
  outcome.catch(() => undefined);
  job = { controller, outcome };
  return outcome;
}

export function cancelDownload(): void {
  job?.controller.abort();
  job = undefined;
  downloading.value = null;
}

async function fetchAll(agreedSize: number, signal: AbortSignal, report: (status: Status) => void): Outcome {
  report({ text: `Asking the hub for ${hubModel.name}…`, share: null });
  if (await isStored()) return null;
  await clearStore();
  const files = await listFiles(signal);
  const total = sizeOf(files);
  if (total > agreedSize * leeway) return total;
  await store(files, signal, (received) => {
    report({ text: `Downloading ${hubModel.name}: ${bytes(received)} of ${bytes(total)}`, share: received / total });
  });
  return null;
}
