// A policy's work, as people read it.

import { element } from "../ui/dom";
import { describeProgress, type Status } from "../ui/progress";
import { clip } from "../ui/text";
import type { Placement, Stage } from "./runner";
import type { Action } from "./types";

const backendNames = { cpu: "wasm SIMD", webgpu: "WebGPU" };

export function describeStage(now: Stage): Status {
  return now.stage === "thinking" ? { text: "Thinking…" } : describeProgress("the model", now);
}

export function describePlacement({ backend, note }: Placement): string {
  return backendNames[backend] + (note ? ` (${note})` : "");
}

export function describeAction(action: Action, label: string | null): (Node | string)[] {
  const box = action.direction ? undefined : action.element;
  const target = label ?? (box && `at pixel ${Math.round((box[0] + box[2]) / 2)}, ${Math.round((box[1] + box[3]) / 2)}`);
  const object = [action.direction, action.text, action.app, action.message, action.cause, target].filter(Boolean).join(" · ");
  return [element("span", "verb", action.name), " ", element("bdi", "object", clip(object))];
}
