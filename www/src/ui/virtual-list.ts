import { element } from "./dom";

/** Every row has this height, which is what makes a row's place a multiplication. */
const rowHeight = 24;
/** A list this short is drawn whole, so that the browser's own find and text selection reach all of it. */
const drawnWhole = 400;
/** Rows drawn beyond each end of the visible ones. */
const spareRows = 30;

/** A scrolling list that holds only the rows near its viewport. */
export class VirtualList {
  /** The rows that are in the document, by index. */
  readonly drawn = new Map<number, HTMLElement>();
  private readonly canvas = element("div", "rows");
  private length = 0;

  constructor(
    private readonly viewport: HTMLElement,
    private readonly drawRow: (index: number) => HTMLElement,
    private readonly afterDrawing: () => void,
  ) {
    viewport.style.setProperty("--row-height", `${rowHeight}px`);
    viewport.append(this.canvas);
    viewport.addEventListener("scroll", () => this.draw(), { passive: true });
    new ResizeObserver(() => this.draw()).observe(viewport);
  }

  get rowsPerPage(): number {
    return Math.max(1, Math.floor(this.viewport.clientHeight / rowHeight));
  }

  /** Draws the list anew, with this many rows. */
  reset(length: number): void {
    this.length = length;
    this.drawn.clear();
    this.canvas.replaceChildren();
    this.canvas.style.height = `${length * rowHeight}px`;
    this.canvas.style.paddingTop = "0";
    this.viewport.hidden = length === 0;
    this.draw();
  }

  /** Scrolls a row into view: a neighbour to the edge, a distant one to the middle. */
  reveal(index: number): void {
    const { scrollTop, clientHeight } = this.viewport;
    const top = index * rowHeight;
    const nearest = Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
    const distant = Math.abs(nearest - scrollTop) > 2 * rowHeight;
    this.viewport.scrollTop = distant ? top - (clientHeight - rowHeight) / 2 : nearest;
    this.draw();
  }

  /** Marks one of the drawn rows, or none, as the selected one. */
  select(selected: number | null): void {
    for (const [index, row] of this.drawn) row.ariaSelected = String(index === selected);
    const active = this.drawn.get(selected ?? -1);
    if (active) this.viewport.setAttribute("aria-activedescendant", active.id);
    else this.viewport.removeAttribute("aria-activedescendant");
  }

  /** The index of the row that an event happened in. */
  rowOf(event: Event): number | undefined {
    const path = event.composedPath();
    return [...this.drawn].find(([, row]) => path.includes(row))?.[0];
  }

  private draw(): void {
    const top = Math.floor(this.viewport.scrollTop / rowHeight);
    const whole = this.length <= drawnWhole;
    const first = whole ? 0 : Math.max(0, top - spareRows);
    const end = whole ? this.length : Math.min(this.length, top + this.rowsPerPage + spareRows);

    for (const [index, row] of this.drawn) {
      if (index >= first && index < end) continue;
      row.remove();
      this.drawn.delete(index);
    }
    // Rows that stay are not touched: replacing one under the pointer would swallow its click.
    for (let index = end - 1; index >= first; index--) {
      if (this.drawn.has(index)) continue;
      const row = this.drawRow(index);
      row.id = `${this.viewport.id}-row-${index}`;
      this.canvas.insertBefore(row, this.drawn.get(index + 1) ?? null);
      this.drawn.set(index, row);
    }
    this.canvas.style.paddingTop = `${first * rowHeight}px`;
    this.afterDrawing();
  }
}
