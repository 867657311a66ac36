import type { Quality } from '../leaves/quality.js';
import type { Level } from '../level/level.js';
import type { LevelDesign } from '../pack/content.js';
import { type Chunk, ChunkStore, chunkBox } from '../voxels/chunk-store.js';
import type { BakeSource } from './bake-options.js';

/** Chunks are loaded in batches of this size, which takes few requests and little memory. */
const CHUNKS_AT_ONCE = 64;

/** Calls `visit` with a copy of each chunk of a level that may hold voxels, edits included. */
export async function forEachChunk(level: Level, visit: (key: number, chunk: Chunk) => void): Promise<void> {
  const keys = level.chunkKeysNear(level.bounds);
  const copy = async (key: number): Promise<void> => {
    const hold = level.hold(chunkBox(key));
    try {
      await hold.ready;
      visit(key, level.readVoxels(chunkBox(key)));
    } finally {
      hold.release();
    }
  };
  for (let i = 0; i < keys.length; i += CHUNKS_AT_ONCE) await Promise.all(keys.slice(i, i + CHUNKS_AT_ONCE).map(copy));
}

/**
 * Returns an open level, with its edits, as a source that can be baked into a new pack. It needs none of the files that
 * the level was made from.
 *
 * @example
 * const source = await sourceFromLevel(level);
 * const pack = await bake(source, { quality: source.quality });
 */
export async function sourceFromLevel(level: Level): Promise<BakeSource & { design: LevelDesign; quality: Quality }> {
  const voxels = new ChunkStore();
  await forEachChunk(level, (key, chunk) => {
    if (chunk.some(Boolean)) voxels.chunks.set(key, chunk);
  });
  const attachments = new Map<string, Uint8Array>();
  for (const name of level.attachments) attachments.set(name, await level.readAttachment(name));
  const { content, quality } = level;
  return {
    voxels,
    materials: [...level.materials],
    design: content,
    placed: { props: content.props, attachments },
    quality,
  };
}
