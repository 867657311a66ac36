import type { IUniform } from 'three';

/** Returns a uniform whose value is read anew for each draw. */
export const liveUniform = (read: () => unknown): IUniform => ({
  get value() {
    return read();
  },
});
