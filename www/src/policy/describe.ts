// A policy's work, as people read it.

import { centre } from "../geometry";
import { element } from "../ui/dom";
import { describeProgress, type Status } from "../ui/progress";
import { clip, duration } from "../ui/text";
import type { Stage } from "./host";
import type { Placement, Step } from "./runner";
import type { Action, Decision } from "./types";

const backendNames = { cpu: "wasm SIMD", webgpu: "WebGPU" };
const stageNames = {
  waiting: "Waiting for the model, which is busy…",
  starting: "Loading the model…",
  checking: "Checking the model's files…",
  quantising: "Reading the weights, and quantising them to 8 bits…",
  prompting: "Preparing the prompt…",
  looking: "Looking at the screenshot…",
  reading: "Reading the prompt…",
  writing: "Writing the reply…",
};

export function describeStage(now: Stage): Status {
  if (now.stage === "thinking") return { text: "Thinking…" };
  if (now.stage === "building" || now.stage === "downloading") return describeProgress("the model", now);
  return { text: stageNames[now.stage], share: "done" in now && now.total > 0 ? now.done / now.total : null };
}

export function describeStep({ placement, milliseconds, pace }: Step): string {
  const ran = `Ran on ${describePlacement(placement)} in ${duration(milliseconds)}`;
  if (!pace) return `${ran}.`;
  const rate = pace.tokensPerSecond.toFixed(1);
  return `${ran}: the first token after ${duration(pace.firstToken)}, then ${rate} tokens a second.`;
}

export function describePlacement({ backend, note }: Placement): string {
  return backendNames[backend] + (note ? ` (${note})` : "");
}

export function describeAction(action: Action, label: string | null): (Node | string)[] {
  const box = action.direction ? undefined : action.element;
  const target = label ?? (box && `at pixel ${(action.point ?? centre(box)).join(", ")}`);
  const object = [action.direction, action.text, action.app, action.message, action.cause, target].filter(Boolean).join(" · ");
  return [element("span", "verb", action.name), " ", element("bdi", "object", clip(object))];
}

export const describeDoubt = (who: string) => `${who} is unsure: its best choice is more likely wrong than right.`;

/** For a row in a list of steps. */
export function markUnsure(decision: Decision | undefined): (Node | string)[] {
  if (!decision?.unsure) return [];
  return [" ", Object.assign(element("span", "tag", "unsure"), { title: describeDoubt("The policy") })];
}
