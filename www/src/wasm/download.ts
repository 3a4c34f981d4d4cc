// Fetching bundles, scripts and model files.

export type Progress = { stage: "building" } | { stage: "downloading"; received: number; total: number | null };

export interface DownloadOptions {
  /** Whether to wait for a file that `cargo xtask serve` is still building, rather than fail. */
  waitForBuild: boolean;
  onProgress: (progress: Progress) => void;
}

type Bytes = Uint8Array<ArrayBuffer>;

/** Downloads files side by side, reporting their progress as one. Paths are relative to the page's folder. */
export async function download<const Paths extends readonly string[]>(
  paths: Paths,
  options: DownloadOptions,
): Promise<{ [Index in keyof Paths]: Bytes }> {
  const responses = await Promise.all(paths.map(async (path) => ({ path, response: await request(path, options) })));
  const sizes = responses.map(({ response }) => decodedSize(response));
  const total = sizes.includes(0) ? null : sizes.reduce((sum, size) => sum + size, 0);

  let received = 0;
  const read = async (path: string, response: Response) => {
    const counter = new TransformStream<Bytes, Bytes>({
      transform(chunk, controller) {
        received += chunk.length;
        options.onProgress({ stage: "downloading", received, total });
        controller.enqueue(chunk);
      },
    });
    try {
      return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
    } catch {
      throw new Error(`The download of ${path} broke off. Check the connection and try again.`);
    }
  };
  const files = await Promise.all(responses.map(({ path, response }) => read(path, response)));
  return files as { [Index in keyof Paths]: Bytes };
}

/** Each script hands its own `?release=` on, so that no cache gives the page a file of another build. */
export function addressOf(path: string): string {
  return new URL(path + new URL(import.meta.url).search, import.meta.url).href;
}

async function request(path: string, { waitForBuild, onProgress }: DownloadOptions): Promise<Response> {
  for (;;) {
    const response = await fetch(addressOf(path)).catch(() => {
      throw new Error(`${path} could not be downloaded. Check the connection and try again.`);
    });
    if (response.ok) return response;
    // The service worker's refusal.
    if (response.status === 410) throw new Error(`${path} has been replaced by a newer release. Reload the page.`);

    const retryAfter = response.status === 503 ? response.headers.get("Retry-After") : null;
    if (retryAfter === null) {
      // `cargo xtask serve` says in plain text why a bundle failed to build.
      const explains = response.status === 500 && response.headers.get("Content-Type")?.startsWith("text/plain");
      const cause = explains ? ` ${await response.text()}` : "";
      throw new Error(`${path} could not be downloaded (HTTP ${response.status}).${cause}`);
    }
    if (!waitForBuild) throw new Error(`${path} is still being built.`);
    onProgress({ stage: "building" });
    await new Promise((resolve) => setTimeout(resolve, 1000 * (Number(retryAfter) || 1)));
  }
}

/** 0 if unknown: a compressed response announces its packed length, but arrives unpacked. */
function decodedSize({ headers }: Response): number {
  return headers.has("Content-Encoding") ? 0 : Number(headers.get("Content-Length"));
}
