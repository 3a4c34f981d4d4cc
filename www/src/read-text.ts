/**
 * A file's text by the Encoding Standard's "decode", as on the command line: UTF-8 unless a byte order mark says
 * UTF-16, and U+FFFD for invalid bytes. `Blob.text` and `TextDecoder` do not heed the mark.
 */
export function readText(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("The file could not be read. If it has changed or moved, open it again."));
    // Naming the encoding overrides a charset in the file's type, but not the mark.
    reader.readAsText(file, "utf-8");
  });
}
