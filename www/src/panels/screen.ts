// The boxes over the screenshot, or a wireframe without one.

import { computed, effect, signal } from "@preact/signals-core";
import { area, fitPicture, holds, pixelAt, place, placeTouch, visiblePart } from "../geometry";
import { describeAction } from "../policy/describe";
import type { Box, Fate, Size, TreeNode } from "../pruner/types";
import { pending } from "../real/state";
import { chosen, hovered, matches, picked, picture, report, selected } from "../state";
import { byId, element } from "../ui/dom";
import { drawTrail } from "../ui/trail";

/** More boxes or labels than these cannot be told apart on one screen, and only slow the page down. */
const mostBoxes = 3000;
const mostLabels = 400;

interface Shape {
  index: number;
  node: TreeNode;
  box: Box;
  outcome: Fate["outcome"] | undefined;
}

const showRemoved = signal(false);

/** The extent of the view, in the dump's pixels. */
const frame = computed((): Size => {
  if (report.value && picture.value) return fitPicture(report.value, picture.value);
  return report.value?.screen ?? picture.value ?? { width: 1, height: 1 };
});

/** The nodes that are on the screen. */
const shapes = computed(() =>
  (report.value?.nodes ?? []).flatMap((node, index): Shape[] => {
    const box = node.bounds && visiblePart(node.bounds, frame.value);
    return box ? [{ index, node, box, outcome: report.value?.fates[node.fate]?.outcome }] : [];
  }),
);

export function mountScreen(): void {
  const toggle = byId("all-boxes", HTMLInputElement);
  toggle.addEventListener("change", () => (showRemoved.value = toggle.checked));
  showRemoved.value = toggle.checked;

  effect(drawFrame);
  effect(drawPicture);
  effect(drawBoxes);
  effect(drawWireframeLabels);
  effect(() => drawMark("hovered-mark", boundsOf(hovered.value)));
  effect(() => drawMark("selected-mark", boundsOf(selected.value)));
  effect(drawChoice);
  listenToPointer();
}

function drawFrame(): void {
  const { width, height } = frame.value;
  const device = byId("device", HTMLElement);
  device.hidden = !report.value && !picture.value;
  device.classList.toggle("wireframe", !picture.value);
  device.style.setProperty("--aspect", String(width / height));
  byId("boxes", SVGSVGElement).setAttribute("viewBox", `0 0 ${width} ${height}`);
}

function drawPicture(): () => void {
  const image = byId("picture", HTMLImageElement);
  image.hidden = !picture.value;
  if (picture.value) image.src = URL.createObjectURL(picture.value.file);
  else image.removeAttribute("src");
  return () => URL.revokeObjectURL(image.src);
}

function drawBoxes(): void {
  const draw = (id: string, belongs: (shape: Shape) => boolean) => {
    const outlines = shapes.value
      .filter(belongs)
      .slice(0, mostBoxes)
      .map(({ box: [left, top, right, bottom] }) => `M${left} ${top}H${right}V${bottom}H${left}Z`);
    byId(id, SVGPathElement).setAttribute("d", outlines.join(""));
  };
  draw("removed-boxes", ({ outcome }) => showRemoved.value && outcome !== "kept");
  draw("plain-boxes", ({ outcome, node }) => outcome === "kept" && !node.cover && !node.interactive);
  draw("control-boxes", ({ outcome, node }) => outcome === "kept" && !node.cover && node.interactive);
  draw("covered-boxes", ({ outcome, node }) => outcome === "kept" && Boolean(node.cover));
  draw("match-boxes", ({ index }) => matches.value.has(index));
}

function drawWireframeLabels(): void {
  const nodes = report.value?.nodes ?? [];
  // A container's description would be written over its children's text.
  const labelOf = ({ node, index }: Shape) => node.text || (nodes[index + 1]?.parent === index ? "" : node.description);
  const labels = (picture.value ? [] : shapes.value)
    .filter((shape) => shape.outcome !== "removed" && labelOf(shape) && !isUnderCover(nodes, shape.index))
    .slice(0, mostLabels)
    .map((shape) => {
      const label = element("div", shape.node.text ? "" : "described", element("bdi", "", labelOf(shape)));
      label.classList.toggle("centred", shape.node.interactive);
      place(label, shape.box, frame.value);
      return label;
    });
  byId("wireframe-labels", HTMLElement).replaceChildren(...labels);
}

/** Whether the node is a covered element, or a label of one. */
function isUnderCover(nodes: TreeNode[], index: number): boolean {
  const { cover, line } = nodes[index] ?? {};
  return Boolean(cover ?? nodes[report.value?.lineNodes[line ?? -1] ?? -1]?.cover);
}

function boundsOf(node: number | null): Box | null {
  const bounds = report.value?.nodes[node ?? -1]?.bounds;
  return bounds ? visiblePart(bounds, frame.value) : null;
}

/** A step for a real phone is always on the screen: as a mark, an arrow, or else in words. */
function drawChoice(): void {
  const { action, path, capture } = pending.value ?? {};
  const field = action?.name === "Type" ? capture?.focusedField : undefined;
  const box = chosen.value?.action.element ?? field ?? null;
  drawMark("chosen-mark", box);
  if (box) placeTouch(byId("chosen-mark", HTMLElement), box, chosen.value?.action.point);
  drawTrail("chosen-trail", path, frame.value);
  const words = action && !action.element && !path ? describeAction(action, null) : [];
  byId("chosen-caption", HTMLElement).replaceChildren(...words);
}

function drawMark(id: string, box: Box | null): void {
  const mark = byId(id, HTMLElement);
  mark.hidden = box === null;
  if (box) place(mark, box, frame.value);
}

function listenToPointer(): void {
  const device = byId("device", HTMLElement);
  const readout = byId("pointer", HTMLElement);

  device.addEventListener("pointermove", (event) => {
    const [x, y] = pixelAt(event, device, frame.value);
    readout.textContent = `${x}, ${y}`;
    hovered.value = nodesAt(x, y)[0] ?? null;
  });
  device.addEventListener("pointerleave", () => {
    readout.textContent = "";
    hovered.value = null;
  });
  let lastClicked: number | undefined;
  device.addEventListener("click", (event) => {
    // Another click on the same box reaches the node behind it.
    const stack = nodesAt(...pixelAt(event, device, frame.value));
    const depth = stack[0] === lastClicked ? (stack.indexOf(selected.value ?? -1) + 1) % stack.length : 0;
    lastClicked = stack[0];
    picked.value = stack[depth] ?? null;
  });
}

/** The drawn nodes under a pixel: covered ones last, the smallest first, and of two alike the inner one. */
function nodesAt(x: number, y: number): number[] {
  const layer = ({ index }: Shape) => Number(isUnderCover(report.value?.nodes ?? [], index));
  return shapes.value
    .filter(({ box, outcome }) => holds(box, x, y) && (showRemoved.value || outcome === "kept"))
    .sort((one, other) => layer(one) - layer(other) || area(one.box) - area(other.box) || other.index - one.index)
    .map(({ index }) => index);
}
