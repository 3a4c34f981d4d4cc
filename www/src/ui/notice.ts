import { element } from "./dom";
import { icon } from "./icons";
import { clip } from "./text";

export interface Notice {
  kind: "error" | "warning";
  text: string | null;
}

const shown = new WeakMap<HTMLElement, string>();

/** Shows the notices that have a text. */
export function showNotices(container: HTMLElement, notices: Notice[]): void {
  // A screen reader would read a rebuilt notice again at every keystroke.
  const key = JSON.stringify(notices);
  if (shown.get(container) === key) return;
  shown.set(container, key);

  container.replaceChildren();
  for (const { kind, text } of notices) {
    if (text === null) continue;
    const parts = clip(text)
      .split(/`([^`]+)`/)
      .map((part, index) => (index % 2 ? element("code", "", part) : part));
    const notice = element("p", `notice ${kind}`, icon(kind), element("span", "", ...parts));
    notice.role = kind === "error" ? "alert" : "status";
    container.append(notice);
  }
}
