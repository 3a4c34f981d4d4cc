import * as check from "./check.js";
import * as input from "./input.js";
import type { Format, Pruned, PruneOptions } from "./pruned.js";
import { loadPruner } from "./pruner.js";

const checkOptions = check.members({
  format: check.optional(check.oneOf<Format>(["paper", "compact", "json", "mobilerl", "androidlab"])),
  remainNodes: check.optional(check.boolean),
  noBounds: check.optional(check.boolean),
  screen: check.optional(check.size),
});

/**
 * Prunes one screen, as `tapwright prune` does. The first call loads the pruner's WebAssembly.
 *
 * Rejects with a `TypeError` for a wrong argument, and with an `Error` that gives the cause for an unreadable dump.
 */
export async function prune(dump: input.Dump, options: PruneOptions = {}): Promise<Pruned> {
  input.dump(dump, "dump");
  const { format = "paper", remainNodes = false, noBounds = false, screen = "" } = checkOptions(options, "options");
  if (noBounds && format !== "compact") throw new TypeError('options.noBounds needs the format "compact"');

  const pruner = await loadPruner();
  const fileSize = typeof dump === "string" ? undefined : input.byteLength(dump);
  // Before anything is copied: WebAssembly never gives memory back.
  pruner.checkSize(fileSize ?? (dump as string).length);
  const text = await input.readText(dump);

  const settings = { format, remainNodes, noBounds, screen };
  const { output, stats } = pruner.report(text, settings);
  const json = format === "json" ? output : pruner.report(text, { ...settings, format: "json" }).output;
  return {
    text: output,
    ...(JSON.parse(json) as Pick<Pruned, "screen" | "elements" | "warnings">),
    stats: {
      nodesIn: stats.nodes_in,
      nodesOut: stats.nodes_out,
      bytesIn: fileSize ?? stats.bytes_in,
      bytesOut: stats.bytes_out,
      steps: stats.steps,
    },
  };
}
