// Asked from TypeScript, so that the large WebGPU bundle is only downloaded where it can be used.

export interface Adapter {
  name: string;
  /** Emulated on the processor, and about a hundred times slower than wasm SIMD. */
  software: boolean;
}

export async function findAdapter(): Promise<Adapter | null> {
  if (!("gpu" in navigator)) return null;
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
  if (!adapter) return null;
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
  const name = description || `${vendor} ${architecture}`.trim() || "unnamed adapter";
  return { name, software: isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render/i.test(name) };
}

export async function hasGpu(): Promise<boolean> {
  return (await findAdapter())?.software === false;
}
