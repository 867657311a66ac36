import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { BlockRef } from '../../pack/block.js';
import type { ChunkLayers } from '../../pack/chunk-codec.js';
import type { ChunkTable } from '../../pack/chunk-table.js';
import type { Description } from '../../pack/description.js';
import type { PrefetchTable } from '../../pack/pack-index.js';
import type { SharedFetcher } from '../shared-fetcher.js';

/** The coarse voxels of a large open level, at levels of detail from 1 to `lodCount`. */
export interface CoarseVoxels {
  readonly lodCount: number;
  /** Returns undefined for a chunk that is all air under the open sky. */
  refOf(lod: number, key: number): BlockRef | undefined;
  read(ref: BlockRef): Promise<Uint8Array>;
}

/** Where a `Level` gets its unedited data: a pack (`PackSource`) or a voxel model in memory (`ModelSource`). */
export interface LevelSource {
  /** Error messages call the level by this name. */
  readonly name: string;
  readonly url?: string;
  readonly description: Description;
  readonly tree: LeafTree;
  /** The chunks that hold voxels or light. Every other chunk is air under the open sky. */
  readonly chunks: Pick<ChunkTable, 'keys' | 'hasVoxels'>;
  /** A source that has all its chunks in memory lists them here, and the level never loads or unloads any. */
  readonly inMemory?: ReadonlyMap<number, ChunkLayers>;
  readonly coarse?: CoarseVoxels;
  /** A worker that can fetch the source's blocks without the main thread. */
  readonly fetcher?: SharedFetcher;
  /** The level sets this, to hear of each request that has failed for good. */
  onError?: (error: unknown) => void;

  /** The encoded voxels and light of a chunk, or undefined if the source does not have that chunk. */
  readChunk(key: number): Promise<Uint8Array | undefined>;
  /** The encoded PVS of each leaf in a page. A source without this method has no PVS, so any leaf may see any other. */
  readPvsPage?(page: number): Promise<Uint8Array>;
  /** Returns what reads the pages of a table that helps streaming, if the source has that table. */
  prefetchPages?(table: PrefetchTable): ((page: number) => Promise<Uint8Array>) | undefined;
  /** Takes one of the names in `description.attachments`. */
  readAttachment(name: string): Promise<Uint8Array>;
  /** Verifies the checksums of the blocks that hold neither chunks nor the PVS. */
  verifyOtherBlocks?(): Promise<void>;
  /** Called once frames are running. From then on the source may fetch more than it is asked for. */
  startReadingAhead?(): void;
  /** Ends all requests, which then reject with `reason`. */
  close?(reason: unknown): void;
}
