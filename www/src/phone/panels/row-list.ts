import type { ReadonlySignal } from "@preact/signals-core";
import { VirtualList } from "../../ui/virtual-list";

export interface Rows {
  draw(index: number): HTMLElement;
  current: ReadonlySignal<number | null>;
  pick(index: number): void;
}

/** A list box whose current row is kept in a signal, and picked by pointer or keyboard. */
export class RowList {
  private readonly list: VirtualList;
  private length = 0;

  constructor(
    viewport: HTMLElement,
    private readonly rows: Rows,
  ) {
    this.list = new VirtualList(
      viewport,
      (index) => rows.draw(index),
      () => this.mark(),
    );
    viewport.addEventListener("click", (event) => {
      const row = this.list.rowOf(event);
      if (row !== undefined) rows.pick(row);
    });
    viewport.addEventListener("keydown", (event) => this.move(event));
    rows.current.subscribe((row) => (row === null ? this.mark() : this.list.reveal(row)));
  }

  /** Draws the list anew, and scrolls to a row. */
  reset(length: number, shown = this.rows.current.peek() ?? 0): void {
    this.length = length;
    this.list.reset(length);
    this.list.reveal(shown);
  }

  private move(event: KeyboardEvent): void {
    const from = this.rows.current.peek() ?? -1;
    const to = { ArrowDown: from + 1, ArrowUp: from - 1, Home: 0, End: this.length }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    this.rows.pick(Math.max(0, Math.min(to, this.length - 1)));
  }

  private mark(): void {
    this.list.select(this.rows.current.peek());
  }
}
