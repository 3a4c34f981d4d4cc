// Getting text and files out of the page.

import { element } from "./dom";
import { toast } from "./toast";

export async function copyText(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}`);
  } catch {
    toast("The browser refused the clipboard. Select the text and copy it instead.");
  }
}

export function downloadFile(file: Blob, fileName: string): void {
  const link = element("a", "");
  link.href = URL.createObjectURL(file);
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
