// What `nano` answers: the JSON of `tapwright act --json`. See `crates/agent` for the Rust types.

import type { Box, Point } from "./geometry.js";

export interface Decision {
  /** The reasoning and the call in MobileRL's reply format, with boxes in 0-999. */
  reply: string;
  action: AimedAction;
  /** The text of the element touched; failing that its resource name, or its class. */
  label: string | null;
  /** The reasoning in closed form: some words of the task, and how they lead to the action, such as `named`. */
  rationale: { subject: string; cue: string } | null;
  /** The natural logarithm of the action's probability. */
  log_probability: number;
  /** Set where the action is more likely wrong than right: its probability is below one half. */
  unsure?: true;
  /** The likeliest actions, best first. The first is the chosen one. */
  choices: Choice[];
}

export interface Choice {
  /** As the reply would write it, such as `do(action="Back")`. */
  call: string;
  action: AimedAction;
  label: string | null;
  /** From 0 to 1. */
  probability: number;
}

/** An action as `nano` chooses it. Touch at `point`: something else may lie on the centre of `element`. */
export type AimedAction = Exclude<Action, Touch> | (Touch & { point: Point });

type Touch = Extract<Action, { name: "Tap" | "Long Press" }>;

/** MobileRL's nine actions, `Enter` and `Take Over`. One of your own needs no `point`. */
export type Action =
  | { name: "Tap"; element: Box; point?: Point }
  | { name: "Long Press"; element: Box; point?: Point }
  | {
      name: "Type";
      /** Replaces the text of the focused field. */
      text: string;
    }
  | {
      name: "Swipe";
      /** The finger's: `up` shows what lies further down a list. */
      direction: "up" | "down" | "left" | "right";
      dist: "short" | "medium" | "long";
      /** Where it starts; the centre of the screen if absent. */
      element?: Box;
      /** Where it must start instead of the centre of `element`. */
      point?: Point;
    }
  | { name: "Launch"; app: string }
  | { name: "Back" }
  | { name: "Home" }
  | { name: "Enter" }
  | { name: "Wait" }
  | {
      /** The model gives up. There is nothing to carry out. */
      name: "Take Over";
      message: string;
    }
  | {
      name: "Finish";
      /** The answer, where the task was a question. */
      message?: string;
    };
