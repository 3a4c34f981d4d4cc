// Whether pasted text is a piece for the dump in the box, or takes its place. Whatever a tool may have printed takes
// its place, readable or not, so only what is plainly a piece counts as one.

/** A word, a label or a few attributes. */
const longestLine = 200;

/** A dump's opening tag, however it is escaped, or the start of any XML or JSON document. */
const whole = /(<|&lt;|\\u003c|%3C)(hierarchy|\?xml)|^(\[\s*)?\{/i;
/** Tags, also in quotes or escaped. */
const markup = /^b?["']?(<|&lt;|\\u003c)\w.*(>|&gt;|\\u003e)/i;
const failure = /^(error|killed|adb:|\S*exception)/i;
/** As in `cat: no such file`. A JSON key ends in a quote. */
const message = /[^"]: /;

/** Whether the text is too slight to be anything that a tool printed. A `chosenPlace` makes a piece of more. */
export function isPiece(pasted: string, chosenPlace = false): boolean {
  const text = pasted.trim();
  if (text.length > longestLine || text.includes("\n") || markup.test(text) || whole.test(text)) return false;
  const isMessage = message.test(text) && !text.includes('="');
  return !(chosenPlace ? isMessage && failure.test(text) : isMessage || /^killed$/i.test(text));
}

/** Whether the text belongs in `dump`. `chosenPlace` says that the user has selected the part that it replaces. */
export function isPieceOf(dump: string, pasted: string, chosenPlace: boolean): boolean {
  if (isPiece(pasted, chosenPlace)) return true;
  const text = pasted.trim();
  // An object that replaces a selected part of a JSON hierarchy is one of its nodes.
  if (chosenPlace && text.startsWith("{") && /^\s*[[{]/.test(dump)) return true;
  if (whole.test(text) || !dump.includes("<hierarchy")) return false;
  // Nodes of the dump's own dialect, or the rest of one that was cut short.
  const isNodes = dump.includes("<node") ? /^<\/?node[\s/>]/.test(text) : /^<\/?\w+\.[\w.]+[\s/>]/.test(text);
  return isNodes || (text.includes("</hierarchy>") && !dump.includes("</hierarchy>"));
}
