/** In hexadecimal digits. */
export async function digestOf(algorithm: "SHA-1" | "SHA-256", content: BufferSource): Promise<string> {
  const digest = await crypto.subtle.digest(algorithm, content);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
