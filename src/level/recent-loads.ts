import type { Box } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import type { ChunkCache, Hold } from './chunk-cache.js';

/** 256 MiB, where every chunk has both voxels and light. */
const MAX_CHUNKS = 2048;

/** Holds the boxes given to `level.load`: always the last, and earlier ones for as long as they fit the budget. */
export class RecentLoads {
  private readonly chunks: ChunkCache;
  /** Oldest first, by the chunks that they cover. */
  private readonly loads = new Map<string, { hold: Hold; size: number }>();
  private size = 0;

  constructor(chunks: ChunkCache) {
    this.chunks = chunks;
  }

  load(box: Box): Promise<void> {
    const name = nameOf(box);
    const load = { hold: this.chunks.hold(box), size: 1 + this.chunks.directory.keysIn(box).length };
    this.release(name);
    for (const oldest of this.loads.keys()) {
      if (this.size + load.size <= MAX_CHUNKS) break;
      this.release(oldest);
    }
    this.loads.set(name, load);
    this.size += load.size;
    return load.hold.ready;
  }

  /** Loads a box that has not been asked for yet. A failure is the level's `error` event, and is not tried again. */
  request(box: Box): void {
    if (!this.loads.has(nameOf(box))) this.load(box).catch(() => {});
  }

  private release(name: string): void {
    const load = this.loads.get(name);
    if (!load) return;
    load.hold.release();
    this.size -= load.size;
    this.loads.delete(name);
  }
}

const nameOf = ({ min, max }: Box): string =>
  [...min.map((edge) => Math.floor(edge / CHUNK_SIZE)), ...max.map((edge) => Math.ceil(edge / CHUNK_SIZE))].join();
