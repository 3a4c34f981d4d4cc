/**
 * Runs in the page before its script, and keeps each of the policy worker's answers in `window.steps`.
 * The page itself shows only rounded figures.
 */
export function recordSteps() {
  window.steps = [];
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => {
        if (data.value?.decision) window.steps.push(data.value);
      });
    }
  };
}

/** `{ decision, milliseconds }` of the latest run. */
export function lastStep(page) {
  return page.evaluate(() => window.steps.pop());
}

/** The chosen action's log-probability is near 0 whatever the arithmetic does, so the runners-up count too. */
export const logProbabilities = ({ log_probability, choices }) => [
  log_probability,
  ...choices.slice(0, 3).map(({ probability }) => Math.log(probability)),
];
