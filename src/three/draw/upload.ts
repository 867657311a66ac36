import type { BufferAttribute, InterleavedBuffer } from 'three';

/** Only a renderer clears update ranges, and there may be no renderer, so past this many they are merged. */
const MAX_RANGES = 256;

/** Marks part of a buffer for upload. */
export function flagRange(buffer: BufferAttribute | InterleavedBuffer, start: number, count: number): void {
  let end = start + count;
  if (buffer.updateRanges.length >= MAX_RANGES) {
    for (const range of buffer.updateRanges) {
      start = Math.min(start, range.start);
      end = Math.max(end, range.start + range.count);
    }
    buffer.clearUpdateRanges();
  }
  buffer.addUpdateRange(start, end - start);
  buffer.needsUpdate = true;
}
