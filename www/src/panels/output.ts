// The pruned text.

import { computed, effect } from "@preact/signals-core";
import { activity, pruned } from "../pruner/client";
import { options, refusal, report } from "../state";
import { byId } from "../ui/dom";
import { copyText, downloadFile } from "../ui/export";
import { drawLine } from "../ui/pruned-line";
import { describeCover } from "./cover";
import { LinkedList } from "./linked-list";

export function mountOutput(): void {
  const lines = computed(() => (report.value?.output ? report.value.output.replace(/\n$/, "").split("\n") : []));
  const viewport = byId("lines", HTMLElement);
  const list = new LinkedList(viewport, {
    draw: (row) => {
      const line = drawLine(lines.value[row] ?? "", row, lines.value.length);
      const cover = describeCover(report.value, report.value?.lineNodes[row] ?? null);
      if (cover) line.title = cover;
      line.classList.toggle("covered", cover !== null);
      return line;
    },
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
  // A large dump's text on show may still be that of the last format.
  const withOutput = (use: (text: string) => unknown) => () => void pruned().then(() => output() && use(output()));
  copy.addEventListener("click", withOutput((text) => copyText(text, "the pruned text")));
  download.addEventListener("click", withOutput(save));
  effect(() => {
    copy.disabled = download.disabled = output() === "";
  });
}

function save(text: string): void {
  const { format } = options.value;
  const file = new Blob([text], { type: "text/plain;charset=utf-8" });
  downloadFile(file, format === "json" ? "screen.json" : `screen.${format}.txt`);
}
