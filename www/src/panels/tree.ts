// The raw tree, with each node's fate.

import { effect, untracked } from "@preact/signals-core";
import type { Report } from "../pruner/types";
import { numbering, picked, report, selected } from "../state";
import { byId, element } from "../ui/dom";
import { describeCover } from "./cover";
import { LinkedList } from "./linked-list";
import { Outline } from "./outline";

export function mountTree(): void {
  const viewport = byId("tree", HTMLElement);
  const outlines = new WeakMap<object, Outline>();
  let outline = new Outline([]);
  const list = new LinkedList(viewport, {
    draw: (row) => drawNode(report.peek(), outline, outline.rows[row] ?? 0, toggle),
    nodeAt: (row) => outline.rows[row] ?? null,
    rowOf: (node) => outline.rowOf(node),
  });

  function toggle(node: number): void {
    outline.toggle(node);
    list.reset(outline.rows.length);
  }

  effect(() => {
    const nodes = report.value?.nodes ?? [];
    // What is folded stays so for as long as the nodes are the same ones.
    const key = numbering.value ?? {};
    outline = outlines.get(key) ?? new Outline(nodes);
    outlines.set(key, outline);
    // The indent narrows in a deep tree, so that the deepest node can still be read.
    viewport.style.setProperty("--levels", String(nodes.reduce((most, node) => Math.max(most, node.depth), 1)));
    list.reset(outline.rows.length);
  });

  effect(() => {
    const node = selected.value;
    if (node === null || !outline.unfoldTo(node)) return;
    untracked(() => {
      list.reset(outline.rows.length);
      list.reveal(node);
    });
  });

  viewport.addEventListener("keydown", (event) => {
    const node = selected.value;
    if (node === null || (event.key !== "ArrowLeft" && event.key !== "ArrowRight")) return;
    event.preventDefault();
    const open = outline.isOpen(node);
    if (event.key === "ArrowLeft") {
      if (open) toggle(node);
      else picked.value = report.value?.nodes[node]?.parent ?? node;
    } else if (open !== null) {
      if (open) picked.value = node + 1;
      else toggle(node);
    }
  });
}

function drawNode(shown: Report | null, outline: Outline, index: number, toggle: (node: number) => void): HTMLElement {
  const node = shown?.nodes[index];
  const fate = node && shown.fates[node.fate];
  if (!node || !fate) throw new Error(`The report has no node ${index}`);

  const open = outline.isOpen(index);
  const twisty = element("span", "twisty");
  if (open !== null) twisty.addEventListener("click", () => toggle(index));

  const label = node.text || node.description;
  const name = element("span", "name", element("span", "class", node.class));
  if (label) name.append(" ", element("bdi", "label", label));
  if (node.id) name.append(" ", element("span", "dim", `#${node.id}`));

  const row = element("div", `row node ${fate.outcome}`, twisty, name);
  if (node.cover) row.append(element("span", "tag covered", "covered"));
  if (fate.outcome !== "kept") row.append(element("span", `tag ${fate.outcome}`, fate.label));
  row.title = [fate.explanation, describeCover(shown, index)].join(" ").trim();
  row.role = "treeitem";
  row.ariaLevel = String(node.depth + 1);
  row.ariaExpanded = open === null ? null : String(open);
  row.style.setProperty("--depth", String(node.depth));
  return row;
}
