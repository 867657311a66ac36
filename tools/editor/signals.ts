import { computed, effect, signal, untracked } from '@preact/signals-core';

/**
 * Backs an object's fields with signals and its getters with computed signals. They are read and written as before,
 * and an `effect` that reads one runs again when its value changes.
 */
export function observe<Target extends object>(target: Target, ...keys: (keyof Target)[]): void {
  for (const key of keys) {
    const field = Object.hasOwn(target, key) ? signal(target[key]) : undefined;
    const source = field ?? computed(() => Reflect.get(Object.getPrototypeOf(target), key, target));
    Object.defineProperty(target, key, { get: () => source.value, set: field && ((value) => (field.value = value)) });
  }
}

/** Calls `react` now, and again whenever one of the values that `read` lists changes. Returns a function that stops. */
export function watch(read: () => unknown[], react: () => unknown): () => void {
  let last: unknown[] | undefined;
  return effect(() => {
    const values = read();
    if (last?.length === values.length && last.every((value, at) => value === values[at])) return;
    last = values;
    untracked(react);
  });
}

/** Caches a function's result for each object. The parts of a level file never change, so they make good keys. */
export function memoize<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => cache.get(key) ?? cache.set(key, make(key)).get(key)!;
}
