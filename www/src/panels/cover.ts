import type { Report, TreeNode } from "../pruner/types";

/** What lies on top of a node, as a sentence. It is null where a touch can reach the node. */
export function describeCover(report: Report | null, index: number | null): string | null {
  const cover = report?.nodes[index ?? -1]?.cover;
  if (!cover) return null;
  if (cover.by === null) return "Covered: it lies under another layer or outside its list, so no touch can reach it.";
  return `Covered by ${nameOf(report.nodes, cover.by)}, so no touch can reach it.`;
}

/** A row has no text of its own, so it goes by the first that is inside it. */
function nameOf(nodes: TreeNode[], index: number): string {
  const { class: kind = "", id = "", depth = 0 } = nodes[index] ?? {};
  for (let at = index; at === index || (nodes[at]?.depth ?? 0) > depth; at++) {
    const { text = "", description = "" } = nodes[at] ?? {};
    if (text || description) return `${kind} “${text || description}”`;
  }
  return id ? `${kind} #${id}` : kind;
}
