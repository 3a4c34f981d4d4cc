// The models that the page can run, as it hands them to the policy's worker.

/** A user's own `nano`. Without an embedding of its own it runs on the shipped one. */
export interface Checkpoint {
  kind: "checkpoint";
  name: string;
  /** When its weights were written, which tells it from others of its name. In milliseconds since 1970. */
  saved: number;
  weights: Blob;
  embedding: Blob | undefined;
}

/** The hub states the SHA-256 of a large file, and git's id of a small one. */
export interface Hash {
  algorithm: "sha256" | "git";
  hex: string;
}

export interface ModelFile {
  name: string;
  /** Of weights, a handle to a file on disk. */
  content: Blob;
  /** Only a download has one. */
  hash?: Hash;
}

/** A pretrained model's files, or an adapter's. */
export interface Part {
  name: string;
  files: ModelFile[];
}

export interface Adapter extends Part {
  /** The name or the path of the model that it was trained on. */
  trainedOn: string | undefined;
  /** As of a checkpoint. */
  saved: number;
}

export interface Pretrained {
  kind: "pretrained";
  base: Part;
  adapter: Adapter | undefined;
}

/** Null for the shipped `nano`. */
export type Model = Checkpoint | Pretrained | null;
