// A model that makes given decisions.

/** Runs in the worker, in place of the `nano` bundle. */
function scriptedModel(decisions) {
  const act = async (dump, screenshot, task, size, context) => {
    const history = context?.history.map(({ action }) => action) ?? [];
    const told = context?.history.map(({ no_effect }) => no_effect ?? null);
    const shown = { ...context, history, told, dump, task, size, hasScreenshot: screenshot !== undefined };
    const decision = decisions[history.length] ?? { action: { name: "Finish" } };
    return { reply: "", label: null, log_probability: 0, choices: [], ...decision, shown };
  };
  return { load: async () => ({ act }) };
}

/** An `intercept` that puts it in the place of `nano`. */
export function withScript(decisions) {
  const glue = `export default () => {}; export const Nano = (${scriptedModel})(${JSON.stringify(decisions)});`;
  return (name, response) =>
    name === "pkg/nano-cpu/tapwright.js" && response.writeHead(200, { "Content-Type": "text/javascript" }).end(glue);
}

/** What makes a scripted decision unsure. The `phone` bundle works `unsure` out from the rest. */
export function unsure(action) {
  const choices = [{ call: action.name, action, label: null, probability: 0.3 }];
  return { action, log_probability: Math.log(0.3), choices, unsure: true };
}

export const givingUp = { name: "Take Over", message: "I found no way to do this." };
