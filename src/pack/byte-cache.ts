import { LRUCache } from 'lru-cache';

/** Roughly what a typed array, its buffer and its cache entry take besides the array's contents. */
const ENTRY_BYTES = 256;

/** A cache of the most recently used arrays, up to a number of bytes. The newest array is kept whatever its size. */
export const byteCache = <Value extends { byteLength: number }>(maxSize: number): LRUCache<number, Value> =>
  new LRUCache({ maxSize, sizeCalculation: ({ byteLength }) => Math.min(maxSize, byteLength + ENTRY_BYTES) });
