// Checks of callers' arguments. wasm-bindgen trusts types: given a number for a string, it reads out of bounds.

export type Check<T> = (value: unknown, name: string) => T;

/** The built-in class, such as `Blob`. Unlike `instanceof`, it holds for values from another frame or realm. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function wrong(value: unknown, name: string, expected: string): TypeError {
  return new TypeError(`${name} must be ${expected}; got ${describe(value)}`);
}

function describe(value: unknown): string {
  if (typeof value === "string") return value.length > 40 ? "a string" : JSON.stringify(value);
  return typeof value === "number" || typeof value === "boolean" || !value ? String(value) : classOf(value);
}

export const string: Check<string> = (value, name) => {
  if (typeof value !== "string") throw wrong(value, name, "a string");
  return value;
};

export const boolean: Check<boolean> = (value, name) => {
  if (typeof value !== "boolean") throw wrong(value, name, "true or false");
  return value;
};

export const object: Check<Record<string, unknown>> = (value, name) => {
  if (classOf(value) !== "Object") throw wrong(value, name, "an object");
  return value as Record<string, unknown>;
};

export function oneOf<T extends string>(choices: readonly T[]): Check<T> {
  return (value, name) => {
    const found = choices.find((choice) => choice === value);
    if (found === undefined) throw wrong(value, name, `one of ${choices.join(", ")}`);
    return found;
  };
}

export function optional<T>(check: Check<T>): Check<T | undefined> {
  return (value, name) => (value === undefined ? undefined : check(value, name));
}

export function listOf<T>(check: Check<T>): Check<T[]> {
  return (value, name) => {
    if (!Array.isArray(value)) throw wrong(value, name, "an array");
    return Array.from(value, (item, index) => check(item, `${name}[${index}]`));
  };
}

/** An object with these members and no others, since a misspelt option would otherwise pass unnoticed. */
export function members<T extends object>(checks: { [Key in keyof T]: Check<T[Key]> }): Check<T> {
  return (value, name) => {
    const given = object(value, name);
    const stray = Object.keys(given).find((key) => !Object.hasOwn(checks, key));
    if (stray !== undefined) {
      throw new TypeError(`${name} has no member "${stray}"; it takes ${Object.keys(checks).join(", ")}`);
    }
    const all = Object.entries<Check<unknown>>(checks);
    return Object.fromEntries(all.map(([key, check]) => [key, check(given[key], `${name}.${key}`)])) as T;
  };
}

const pixels: Check<number> = (value, name) => {
  const fits = typeof value === "number" && Number.isInteger(value) && value > 0 && value < 2 ** 31;
  if (!fits) throw wrong(value, name, "a positive whole number of pixels");
  return value;
};

/** A `Size`, as the bundles take it: `WIDTHxHEIGHT`. */
export const size: Check<string> = (value, name) => {
  if (typeof value !== "object" || !value) throw wrong(value, name, "{ width, height }");
  const { width, height } = value as Record<string, unknown>;
  return `${pixels(width, `${name}.width`)}x${pixels(height, `${name}.height`)}`;
};
