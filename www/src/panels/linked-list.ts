import { effect, untracked } from "@preact/signals-core";
import { chosen, hovered, matches, opening, picked, selected } from "../state";
import { VirtualList } from "../ui/virtual-list";

export interface Rows {
  draw(row: number): HTMLElement;
  /** The node that a row stands for, if any. */
  nodeAt(row: number): number | null;
  /** The first row that shows a node, if any. */
  rowOf(node: number): number | null;
}

/** A list whose rows stand for nodes. It shows the shared marks, and sets them by pointer and keyboard. */
export class LinkedList {
  private readonly list: VirtualList;
  private length = 0;
  private pointerInside = false;
  private matchingRows = new Set<number | null>();

  constructor(
    private readonly viewport: HTMLElement,
    private readonly rows: Rows,
  ) {
    this.list = new VirtualList(
      viewport,
      (index) => rows.draw(index),
      () => untracked(() => this.mark()),
    );
    this.listen();
    this.followMarks();
    opening.subscribe(() => (viewport.scrollTop = 0));
  }

  reset(length: number): void {
    this.length = length;
    untracked(() => {
      this.findMatches();
      this.list.reset(length);
    });
  }

  /** Scrolls to the row of a node, if it has one. */
  reveal(node: number | null): void {
    const row = untracked(() => this.rowOf(node));
    if (row !== null) untracked(() => this.list.reveal(row));
  }

  private listen(): void {
    const nodeUnder = (event: Event) => {
      const row = this.list.rowOf(event);
      return row === undefined ? null : this.rows.nodeAt(row);
    };
    this.viewport.addEventListener("pointermove", (event) => {
      this.pointerInside = true;
      hovered.value = nodeUnder(event);
    });
    this.viewport.addEventListener("pointerleave", () => {
      hovered.value = null;
      this.pointerInside = false;
    });
    this.viewport.addEventListener("click", (event) => {
      picked.value = nodeUnder(event) ?? selected.value;
    });
    this.viewport.addEventListener("keydown", (event) => this.move(event));
  }

  private followMarks(): void {
    effect(() => this.reveal(selected.value));
    effect(() => {
      const node = hovered.value;
      // Follow a pointer that is in another view, and come back to the selection when it leaves.
      if (!this.pointerInside) this.reveal(node ?? selected.peek());
    });
    effect(() => this.findMatches());
    effect(() => this.mark());
  }

  private move(event: KeyboardEvent): void {
    const current = this.rowOf(selected.value);
    const from = current ?? -1;
    const page = this.list.rowsPerPage;
    const moves: Record<string, [start: number, direction: number]> = {
      ArrowDown: [from + 1, 1],
      ArrowUp: [from - 1, -1],
      PageDown: [from + page, 1],
      PageUp: [from - page, -1],
      Home: [0, 1],
      End: [this.length - 1, -1],
    };
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();

    // Some formats have lines that belong to no node, and several lines for one.
    const [start, direction] = move;
    for (let row = Math.max(0, Math.min(start, this.length - 1)); row >= 0 && row < this.length; row += direction) {
      const node = this.rows.nodeAt(row);
      if (node === null || (event.key.startsWith("Arrow") && this.rowOf(node) === current)) continue;
      picked.value = node;
      return;
    }
  }

  private rowOf(node: number | null): number | null {
    return node === null ? null : this.rows.rowOf(node);
  }

  private findMatches(): void {
    this.matchingRows = new Set([...matches.value].map((node) => this.rowOf(node)));
  }

  private mark(): void {
    this.list.select(this.rowOf(selected.value));
    const hoveredRow = this.rowOf(hovered.value);
    const chosenRow = this.rowOf(chosen.value?.node ?? null);
    const searching = matches.value.size > 0;
    for (const [index, row] of this.list.drawn) {
      row.classList.toggle("hovered", index === hoveredRow);
      row.classList.toggle("chosen", index === chosenRow);
      row.classList.toggle("match", searching && this.matchingRows.has(index));
    }
  }
}
