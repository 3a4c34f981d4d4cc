// Values as people read them.

export function count(value: number): string {
  return value.toLocaleString("en");
}

/** Such as `1 step` or `12 steps`. */
export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function bytes(value: number): string {
  if (value < 1000) return `${value} B`;
  return value < 1e6 ? `${(value / 1e3).toFixed(1)} KB` : `${(value / 1e6).toFixed(1)} MB`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 10_000 ? `${Math.round(milliseconds)} ms` : `${Math.round(milliseconds / 1000)} s`;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

/** For display only: laying out a megabyte on one line would freeze the page. Copies are always whole. */
export function clip(text: string): string {
  const longest = 4000;
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

/** An error's message, as a sentence. */
export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return sentence(message);
}

/** Rust's messages start in lower case and have no full stop. A first word that is a name or a path is left alone. */
export function sentence(text: string): string {
  const capitalised = text.replace(/^[a-z](?=[a-z]*\s)/, (first) => first.toUpperCase());
  return /[.?!]$/.test(text) ? capitalised : `${capitalised}.`;
}
