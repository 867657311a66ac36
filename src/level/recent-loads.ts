import { LRUCache } from 'lru-cache';
import type { Box } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import type { ChunkCache, Hold } from './chunk-cache.js';

/** This many chunks take 256 MiB if each has both voxels and light. */
const MAX_CHUNKS = 2048;

/** Keeps the boxes given to `level.load` loaded: always the last one, and earlier ones while they fit the budget. */
export class RecentLoads {
  private readonly holds = new LRUCache<string, Hold>({ maxSize: MAX_CHUNKS, dispose: (hold) => hold.release() });

  constructor(private readonly chunks: ChunkCache) {}

  load(box: Box): Promise<void> {
    const hold = this.chunks.hold(box);
    this.holds.set(keyOf(box), hold, { size: Math.min(MAX_CHUNKS, 1 + this.chunks.directory.keysIn(box).length) });
    return hold.ready;
  }

  /** Loads a box unless it has been asked for already. A failed fetch is reported as the level's `error` event. */
  request(box: Box): void {
    if (!this.holds.has(keyOf(box))) this.load(box).catch(() => {});
  }
}

/** Boxes that cover the same chunks have the same key. */
const keyOf = ({ min, max }: Box): string =>
  [...min.map((edge) => Math.floor(edge / CHUNK_SIZE)), ...max.map((edge) => Math.ceil(edge / CHUNK_SIZE))].join();
