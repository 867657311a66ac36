import { type Box, boxesOverlap } from '../voxels/box.js';
import { chunkBox } from '../voxels/chunk-store.js';

/** This many chunks stay loaded with no hold on them, which takes at most 8 MiB. */
const IDLE_CHUNKS = 64;

interface Claim {
  box: Box;
  keys: number[];
}

/** Counts the holds on each chunk, and evicts the chunks that have been without one for longest. */
export class ChunkHolds {
  private readonly claims = new Set<Claim>();
  private readonly counts = new Map<number, number>();
  private readonly idle = new Set<number>();

  constructor(private readonly evict: (key: number) => void) {}

  isHeld(key: number): boolean {
    return this.counts.has(key);
  }

  /**
   * Holds the chunks that exist in a box (`keys`) and any that are created there later. Returns a function that
   * releases them.
   */
  add(box: Box, keys: readonly number[]): () => void {
    const claim: Claim = { box: { min: [...box.min], max: [...box.max] }, keys: [] };
    this.claims.add(claim);
    for (const key of keys) this.take(claim, key);
    return () => {
      if (this.claims.delete(claim)) for (const key of claim.keys) this.drop(key);
    };
  }

  /** Adds a newly created chunk to the holds whose boxes overlap it. */
  adopt(key: number): void {
    const box = chunkBox(key);
    for (const claim of this.claims) if (boxesOverlap(claim.box, box)) this.take(claim, key);
  }

  /** If nothing holds a chunk, adds it to the idle chunks, and evicts the oldest of them if there are too many. */
  touch(key: number): void {
    if (this.isHeld(key) || this.idle.add(key).size <= IDLE_CHUNKS) return;
    const [oldest] = this.idle;
    this.idle.delete(oldest);
    this.evict(oldest);
  }

  private take(claim: Claim, key: number): void {
    claim.keys.push(key);
    this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
    this.idle.delete(key);
  }

  private drop(key: number): void {
    const count = this.counts.get(key)! - 1;
    if (count > 0) this.counts.set(key, count);
    else this.counts.delete(key);
    this.touch(key);
  }
}
