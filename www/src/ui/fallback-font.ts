/** Lets the page's own text use a font for Chinese, if the system has none. `theme.css` names the family. */
export function addFallbackFont(font: Uint8Array<ArrayBuffer>): void {
  if (!systemHasChinese()) document.fonts.add(new FontFace("Fallback for Chinese", font));
}

export function systemHasChinese(): boolean {
  const context = document.createElement("canvas").getContext("2d");
  // A character is one em wide in any font that has it, and the box for a missing one is not.
  if (context) context.font = "100px sans-serif";
  return context?.measureText("中").width === 100;
}
