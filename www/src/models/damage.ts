// A download that is not what the hub listed. It is known by its name, since its class does not survive a worker's port.

const name = "DamagedDownload";

export function damage(message: string): Error {
  return Object.assign(new Error(message), { name });
}

export function isDamage(error: unknown): error is Error {
  return error instanceof Error && error.name === name;
}
