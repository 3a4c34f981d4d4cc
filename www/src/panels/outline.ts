import type { TreeNode } from "../pruner/types";

/** Which nodes of a tree have a row, given which are folded. */
export class Outline {
  /** The node of each row. */
  rows: number[] = [];
  private rowOfNode: number[] = [];
  private readonly folded = new Set<number>();

  constructor(private readonly nodes: TreeNode[]) {
    this.layOut();
  }

  /** A node that is folded away answers with the row that hides it. */
  rowOf(node: number): number | null {
    return this.rowOfNode[node] ?? null;
  }

  /** Null for a node without children. */
  isOpen(node: number): boolean | null {
    return this.nodes[node + 1]?.parent === node ? !this.folded.has(node) : null;
  }

  toggle(node: number): void {
    if (!this.folded.delete(node)) this.folded.add(node);
    this.layOut();
  }

  /** Unfolds a node's ancestors, and says whether any was folded. */
  unfoldTo(node: number): boolean {
    const before = this.folded.size;
    for (let above = this.nodes[node]?.parent; above != null; above = this.nodes[above]?.parent) {
      this.folded.delete(above);
    }
    if (this.folded.size === before) return false;
    this.layOut();
    return true;
  }

  private layOut(): void {
    this.rows = [];
    let foldedAtDepth = Infinity;
    this.rowOfNode = this.nodes.map(({ depth }, node) => {
      if (depth <= foldedAtDepth) {
        this.rows.push(node);
        foldedAtDepth = this.folded.has(node) ? depth : Infinity;
      }
      return this.rows.length - 1;
    });
  }
}
