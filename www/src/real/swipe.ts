// The way of a swipe, which the `phone` bundle knows: its lengths are those that a policy was trained with.

import type { Move } from "../adb/types";
import { PhoneClient } from "../phone/client";
import type { Action } from "../policy/types";
import type { Size } from "../pruner/types";

/** Not the live phone's, which may be busy. It starts at the first swipe. */
const bundle = new PhoneClient();

export async function fingerPath(action: Action, screen: Size): Promise<Move["path"]> {
  return action.name.startsWith("Swipe") ? bundle.ask((api) => api.fingerPath(action, screen)) : null;
}
