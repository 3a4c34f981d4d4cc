// Changing the model. The one in use stays until the next has loaded.

import { signal } from "@preact/signals-core";
import { describeStage } from "../policy/describe";
import type { Caller } from "../policy/host";
import { act, switchTo, type Preference, type Step } from "../policy/runner";
import type { Question } from "../policy/types";
import type { Status } from "../ui/progress";
import { bytes, messageOf } from "../ui/text";
import { isDamage } from "./damage";
import type { Folder } from "./folder";
import { hubModel, listFiles, sizeOf } from "./hub";
import { sortOut } from "./local";
import { model } from "./state";
import { clearStore, isStored, store, storedModel } from "./store";
import type { Adapter, Part } from "./types";

/** What the user is asked to choose from. */
export interface Offer {
  /** Whether the hub's model is in the browser's storage. */
  stored: boolean;
  /** Of its download. */
  size: number;
  /** One that came without a model to go on. */
  adapter: Adapter | undefined;
}

export const offer = signal<Offer | null>(null);
/** How the change is going, while there is one. */
export const changing = signal<Status | null>(null);
/** Whether files were given that will be opened after that change. */
export const hasFilesWaiting = signal(false);
export const changeFailure = signal<string | null>(null);

/** A download may be this much larger than was stated before the user is asked again. */
const leeway = 1.05;

let change: AbortController | undefined;
/** Ends when every change has, with its tidying up. */
let settled = Promise.resolve();

export async function makeOffer(adapter?: Adapter, size = hubModel.size): Promise<void> {
  offer.value = { stored: await isStored(), size, adapter };
}

export async function openModel(folder: Promise<Folder>): Promise<void> {
  const [waiting, sorted, underWay] = [offer.value?.adapter, folder.then(sortOut), changing.value && change];
  // Only another model takes the place of one that is on its way. An adapter is meant for it.
  if (underWay && !(await sorted.then((it) => it.kind === "checkpoint" || it.base, () => false))) {
    hasFilesWaiting.value = true;
    await settled;
    hasFilesWaiting.value = false;
    if (underWay.signal.aborted || changeFailure.value) return;
  }
  return changeModel(async (caller) => {
    const found = await sorted;
    if (found.kind === "checkpoint") return switchTo(found, caller);
    const adapter = found.adapter ?? waiting;
    const inUse = model.value?.kind === "pretrained" ? model.value.base : undefined;
    const base = found.base ?? inUse ?? ((await isStored()) ? await storedModel() : undefined);
    return base ? switchToPretrained(base, adapter, caller) : makeOffer(adapter);
  });
}

/** Only for a user who has agreed to `size`. */
export function downloadModel({ size, adapter }: Offer): Promise<void> {
  return changeModel(async (caller) => {
    // A download that was under way when the offer was made may have ended since.
    if (!(await isStored())) {
      await clearStore();
      const files = await listFiles(caller.signal);
      const total = sizeOf(files);
      if (total > size * leeway) return makeOffer(adapter, total);
      await store(files, caller.signal, (received) => {
        const text = `Downloading ${hubModel.name}: ${bytes(received)} of ${bytes(total)}`;
        if (!caller.signal.aborted) changing.value = { text, share: received / total };
      });
    }
    return switchToPretrained(await storedModel(), adapter, caller);
  });
}

export function useDownload({ adapter }: Offer): Promise<void> {
  return changeModel(async (caller) => switchToPretrained(await storedModel(), adapter, caller));
}

export async function removeDownload({ adapter }: Offer): Promise<void> {
  cancelChange();
  await discardDownload();
  await makeOffer(adapter);
}

export function useShipped(): void {
  cancelChange();
  model.value = changeFailure.value = null;
}

export function cancelChange(): void {
  change?.abort();
  changing.value = null;
}

/** The answer of the model in use, or of `nano` if that turns out to be a damaged download. */
export async function askModel(question: Question, preference: Preference, caller: Caller): Promise<Step> {
  // A notice about a refused model is stale once a step runs.
  changeFailure.value = null;
  try {
    return await act(question, preference, caller);
  } catch (error) {
    if (!isDamage(error)) throw error;
    await reportDamage(error);
    return act(question, preference, caller);
  }
}

function switchToPretrained(base: Part, adapter: Adapter | undefined, caller: Caller): Promise<void> {
  return switchTo({ kind: "pretrained", base, adapter }, caller);
}

/** Does `work` in place of the change that is under way, and shows how it goes. */
function changeModel(work: (caller: Caller) => Promise<void>): Promise<void> {
  cancelChange();
  const { signal } = (change = new AbortController());
  offer.value = changeFailure.value = null;
  changing.value = describeStage({ stage: "starting" });
  return (settled = settled.then(async () => {
    try {
      await work({ signal, onStage: (stage) => (changing.value = describeStage(stage)) });
    } catch (error) {
      if (isDamage(error)) await reportDamage(error);
      else if (!signal.aborted) changeFailure.value = `The model could not be loaded. ${messageOf(error)}`;
    } finally {
      if (!signal.aborted) changing.value = null;
    }
  }));
}

async function reportDamage({ message }: Error): Promise<void> {
  await discardDownload();
  changeFailure.value = `The download of ${hubModel.name} is damaged: ${message}. It was removed, so download it again.`;
}

async function discardDownload(): Promise<void> {
  if (model.value?.kind === "pretrained" && model.value.base.files.some(({ hash }) => hash)) model.value = null;
  // Storage that has become unavailable holds nothing that the page could use.
  await clearStore().catch(() => undefined);
}
