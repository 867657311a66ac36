import type { Quality } from '../leaves/quality.js';
import type { Level } from '../level/level.js';
import type { LevelDesign } from '../pack/content.js';
import { type Chunk, ChunkStore, chunkBox } from '../voxels/chunk-store.js';
import type { BakeSource } from './bake-options.js';

/** Enough to be fetched in few requests, and few enough that a level need not hold much at once. */
const CHUNKS_AT_ONCE = 64;

/** Gives `visit` a copy of each chunk of a level that may hold voxels, edits included. */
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
 * An open level as it stands, with its edits, ready to be baked into a new pack. It needs none of the files that the
 * level was made from.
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
