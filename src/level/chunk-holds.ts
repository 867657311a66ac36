import { type Box, boxesOverlap } from '../voxels/box.js';
import { chunkBox } from '../voxels/chunk-store.js';

/** How many chunks stay loaded with no hold on them: at most 8 MiB. */
const IDLE_CHUNKS = 64;

interface Claim {
  box: Box;
  keys: number[];
}

/** Counts the holds on each chunk, and lets go of the chunks that have had none for longest. */
export class ChunkHolds {
  private readonly claims = new Set<Claim>();
  private readonly counts = new Map<number, number>();
  private readonly idle = new Set<number>();
  private readonly evict: (key: number) => void;

  constructor(evict: (key: number) => void) {
    this.evict = evict;
  }

  isHeld(key: number): boolean {
    return this.counts.has(key);
  }

  /** Holds `keys`, the chunks that exist in `box`, and any that come to exist there. Returns the release. */
  add(box: Box, keys: readonly number[]): () => void {
    const claim: Claim = { box: { min: [...box.min], max: [...box.max] }, keys: [] };
    this.claims.add(claim);
    for (const key of keys) this.take(claim, key);
    return () => {
      if (this.claims.delete(claim)) for (const key of claim.keys) this.drop(key);
    };
  }

  /** A chunk has come to exist. */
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
