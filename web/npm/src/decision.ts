// What `nano` answers: the JSON of `tapwright act --json`. See `crates/agent` for the Rust types.

import type { Box } from "./geometry.js";

export interface Decision {
  /** The reasoning and the call in MobileRL's reply format, with boxes in 0-999. */
  reply: string;
  action: Action;
  /** The text of the element touched; failing that its resource name, or its class. */
  label: string | null;
  /** The reasoning in closed form: some words of the task, and how they lead to the action, such as `named`. */
  rationale: { subject: string; cue: string } | null;
  /** The natural logarithm of the action's probability. */
  log_probability: number;
  /** The likeliest actions, best first. The first is the chosen one. */
  choices: Choice[];
}

export interface Choice {
  /** As the reply would write it, such as `do(action="Back")`. */
  call: string;
  action: Action;
  label: string | null;
  /** From 0 to 1. */
  probability: number;
}

/** MobileRL's nine actions. A touch lands on the centre of `element`. */
export type Action =
  | { name: "Tap"; element: Box }
  | { name: "Long Press"; element: Box }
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
    }
  | { name: "Launch"; app: string }
  | { name: "Back" }
  | { name: "Home" }
  | { name: "Wait" }
  | {
      name: "Finish";
      /** The answer, where the task was a question. */
      message?: string;
    };
