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
  const object = [action.direction, action.text, action.app, action.message, label].filter(Boolean).join(" · ");
  return [element("span", "verb", action.name), " ", element("bdi", "object", clip(object))];
}
