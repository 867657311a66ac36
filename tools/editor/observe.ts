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

/** Calls `react` now, and again whenever a signal that `read` uses changes. What `react` reads is not tracked. */
export function watch<Value>(read: () => Value, react: (value: Value) => unknown): void {
  effect(() => {
    const value = read();
    untracked(() => react(value));
  });
}

/** Marks values that an effect reads only so that it runs again when they change. */
export function track(..._values: unknown[]): void {}
