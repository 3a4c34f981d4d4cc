// The agent's rules, which the `phone` bundle knows: the way of a swipe, and what a loop is.

import type { Look, Move } from "../adb/types";
import { PhoneClient } from "../phone/client";
import type { ScreenHash } from "../phone/types";
import type { Action } from "../policy/types";
import type { Size } from "../pruner/types";
import type { Task } from "./state";

/** Not the simulated phone's, which may be busy. It starts at the first proposal. */
const bundle = new PhoneClient();

export async function fingerPath(action: Action, screen: Size): Promise<Move["path"]> {
  return action.name.startsWith("Swipe") ? bundle.ask((api) => api.fingerPath(action, screen)) : null;
}

export function screenHash({ xml, shot }: Look): Promise<ScreenHash> {
  return bundle.ask((api) => api.screenHash(xml, shot?.file));
}

/** Whether the steps have gone round in circles, and led back to the screen `now`. */
export async function isLoop(steps: Task["steps"], now: Look): Promise<boolean> {
  const [moves, hash] = [steps.map(({ screen, decision }) => [screen, decision.action] as const), await screenHash(now)];
  return bundle.ask((api) => api.isLoop(moves, hash));
}
