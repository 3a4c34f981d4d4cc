import { computed, signal, untracked } from "@preact/signals-core";

/** What a value belongs to. Two keys are the same if each of their parts is. */
export type Key = readonly unknown[];

export function isSameKey(one: Key, other: Key): boolean {
  return one.length === other.length && one.every((part, index) => part === other[index]);
}

/**
 * A signal whose value belongs to what `keyOf` gave when it was set. Under any other key it reads as `absent`, so
 * nothing has to clear it.
 */
export function keyed<T>(keyOf: () => Key, absent: T): { value: T } {
  const stored = signal<{ key: Key; value: T } | null>(null);
  const current = computed(() => (stored.value && isSameKey(stored.value.key, keyOf()) ? stored.value.value : absent));
  return {
    get value() {
      return current.value;
    },
    set value(value) {
      stored.value = { key: untracked(keyOf), value };
    },
  };
}
