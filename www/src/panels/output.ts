// The pruned text.

import { computed, effect } from "@preact/signals-core";
import { activity, options, refusal, report } from "../state";
import { byId } from "../ui/dom";
import { copyText, downloadFile } from "../ui/export";
import { drawLine } from "../ui/pruned-line";
import { LinkedList } from "./linked-list";

export function mountOutput(): void {
  const lines = computed(() => (report.value?.output ? report.value.output.replace(/\n$/, "").split("\n") : []));
  const viewport = byId("lines", HTMLElement);
  const list = new LinkedList(viewport, {
    draw: (row) => drawLine(lines.value[row] ?? "", row, lines.value.length),
    nodeAt: (row) => report.value?.lineNodes[row] ?? null,
    rowOf: (node) => report.value?.nodes[node]?.line ?? null,
  });
  effect(() => {
    viewport.style.setProperty("--digits", String(String(lines.value.length).length));
    list.reset(lines.value.length);
  });
  effect(() => {
    byId("output", HTMLElement).ariaBusy = String(activity.value !== null);
    byId("output-empty", HTMLElement).textContent = lines.value.length > 0 ? "" : (activity.value ?? whyEmpty());
  });
  mountButtons();
}

function whyEmpty(): string {
  if (refusal.value !== null) return "No output: see the message beside the input.";
  return report.value ? "Pruning removed every node. The raw tree says why." : "Paste a dump, or pick a sample.";
}

function mountButtons(): void {
  const copy = byId("copy", HTMLButtonElement);
  const download = byId("download", HTMLButtonElement);
  const output = () => report.value?.output ?? "";
  copy.addEventListener("click", () => void copyText(output(), "the pruned text"));
  download.addEventListener("click", () => {
    const { format } = options.value;
    const file = new Blob([output()], { type: "text/plain;charset=utf-8" });
    downloadFile(file, format === "json" ? "screen.json" : `screen.${format}.txt`);
  });
  effect(() => {
    copy.disabled = download.disabled = output() === "";
  });
}
