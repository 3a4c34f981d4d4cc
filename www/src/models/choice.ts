// Changing the model. The one in use stays until the next has loaded.

import { computed, signal } from "@preact/signals-core";
import { describeStage } from "../policy/describe";
import type { Caller } from "../policy/host";
import { act, switchTo, type Preference, type Step } from "../policy/runner";
import type { Question } from "../policy/types";
import type { Status } from "../ui/progress";
import { messageOf } from "../ui/text";
import { untilAborted } from "../waiting";
import { isDamage } from "./damage";
import { cancelDownload, download, downloading } from "./download";
import type { Folder } from "./folder";
import { hubModel } from "./hub";
import { sortOut } from "./local";
import { model } from "./state";
import { isStored, removeStored, storedModel } from "./store";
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
const loading = signal<Status | null>(null);
/** Whether that change is waiting for the download. */
const needsDownload = signal(false);
/** The same, or else how the download is going, which may outlast the change that began it. */
export const changing = computed(() => (needsDownload.value ? null : loading.value) ?? downloading.value);
/** Whether files were given that will be opened after that change. */
export const hasFilesWaiting = signal(false);
export const changeFailure = signal<string | null>(null);

type Wish = (caller: Caller) => Promise<void>;

/** The changes that were asked for. The last is under way, and one before it goes on only if that is refused. */
let wishes: Wish[] = [];
/** A second press of "Download" takes the place of the first. */
let wishToDownload: Wish | undefined;
let change: AbortController | undefined;
/** Ends when every change has, with its tidying up. */
let settled = Promise.resolve();

export async function makeOffer(adapter?: Adapter, size = hubModel.size): Promise<void> {
  offer.value = { stored: await isStored(), size, adapter };
}

export async function openModel(...given: Promise<Folder>[]): Promise<void> {
  const [waiting, sorted, before] = [offer.value?.adapter, Promise.all(given).then(sortOut), model.value];
  // An adapter is meant for the model that is on its way.
  if (loading.value && (await sorted.then((it) => it.kind === "parts" && !it.base, () => false))) {
    hasFilesWaiting.value = true;
    while (loading.peek()) await settled;
    hasFilesWaiting.value = false;
    if (model.value === before) return;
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
  const outcome = download(size);
  wishes = wishes.filter((wish) => wish !== wishToDownload);
  wishToDownload = async (caller) => {
    needsDownload.value = true;
    const larger = await untilAborted(outcome, caller.signal).finally(() => (needsDownload.value = false));
    return larger === null ? switchToPretrained(await storedModel(), adapter, caller) : makeOffer(adapter, larger);
  };
  return changeModel(wishToDownload);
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
  dropWishes();
  model.value = changeFailure.value = null;
}

export function cancelChange(): void {
  dropWishes();
  cancelDownload();
}

/** A notice about a refused model is stale once the user has gone on with the one in use, in either view. */
export function dismissRefusal(): void {
  changeFailure.value = null;
}

/** `answerOfModel`, for a user who has just asked for it. */
export function askModel(question: Question, preference: Preference, caller: Caller): Promise<Step> {
  dismissRefusal();
  return answerOfModel(question, preference, caller);
}

/** The answer of the model in use, or of `nano` if that turns out to be a damaged download. */
export async function answerOfModel(question: Question, preference: Preference, caller: Caller): Promise<Step> {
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

function dropWishes(): void {
  change?.abort();
  wishes = [];
  loading.value = null;
}

/** Puts `wish` ahead of the change that is under way, and shows how it goes. */
function changeModel(wish: Wish): Promise<void> {
  change?.abort();
  const { signal } = (change = new AbortController());
  wishes.push(wish);
  offer.value = changeFailure.value = null;
  const onStage: Caller["onStage"] = (stage) => {
    if (!signal.aborted) loading.value = describeStage(stage);
  };
  onStage({ stage: "starting" });
  return (settled = settled.then(async () => {
    for (const next of wishes.toReversed()) {
      if (signal.aborted || (await grant(next, { signal, onStage }))) break;
    }
    if (!signal.aborted) dropWishes();
  }));
}

/** False, with a notice, if it is refused. */
async function grant(wish: Wish, caller: Caller): Promise<boolean> {
  try {
    await wish(caller);
    return true;
  } catch (error) {
    if (isDamage(error)) await reportDamage(error);
    else if (caller.signal.aborted) return false;
    else changeFailure.value = `The model could not be loaded. ${messageOf(error)}`;
    wishes = wishes.filter((other) => other !== wish);
    return false;
  }
}

async function reportDamage({ message }: Error): Promise<void> {
  await discardDownload();
  changeFailure.value = `The download of ${hubModel.name} is damaged: ${message}. It was removed, so download it again.`;
}

async function discardDownload(): Promise<void> {
  if (model.value?.kind === "pretrained" && model.value.base.files.some(({ hash }) => hash)) model.value = null;
  await removeStored();
}
