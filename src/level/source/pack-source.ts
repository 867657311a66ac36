import type { LeafTree } from '../../leaves/leaf-tree.js';
import { unpackBlock } from '../../pack/block.js';
import { inFile } from '../../pack/bytes.js';
import type { ChunkTable } from '../../pack/chunk-table.js';
import type { Description } from '../../pack/description.js';
import type { PrefetchTable } from '../../pack/pack-index.js';
import type { PackReader } from '../../pack/pack-reader.js';
import type { SharedFetcher } from '../shared-fetcher.js';
import type { CoarseVoxels, LevelSource } from './level-source.js';

/** A baked pack, whose blocks are fetched when they are asked for. */
export class PackSource implements LevelSource {
  readonly name: string;
  readonly description: Description;
  readonly tree: LeafTree;
  readonly chunks: ChunkTable;
  readonly coarse: CoarseVoxels | undefined;
  onError?: (error: unknown) => void;

  /** `requests` controls the signal that the reader was opened with. */
  constructor(
    private readonly reader: PackReader,
    private readonly requests: AbortController,
    readonly url: string | undefined,
    readonly fetcher: SharedFetcher | undefined,
  ) {
    this.name = reader.name;
    this.description = reader.index.description;
    this.tree = reader.index.tree;
    this.chunks = reader.index.chunks;
    const lods = reader.index.coarse;
    if (lods.length > 0)
      this.coarse = {
        lodCount: lods.length,
        refOf: (lod, key) => lods[lod - 1].ref(key),
        read: (ref) => reader.read(ref),
      };
    reader.onError = (error) => this.onError?.(error);
  }

  async readChunk(key: number): Promise<Uint8Array | undefined> {
    const ref = this.chunks.ref(key);
    return ref && this.reader.read(ref);
  }

  readPvsPage(page: number): Promise<Uint8Array> {
    return this.reader.read(this.reader.index.pvsPage(page));
  }

  prefetchPages(table: PrefetchTable): ((page: number) => Promise<Uint8Array>) | undefined {
    const pages = this.reader.index.prefetchPages.get(table);
    return pages && ((page) => this.reader.read(pages.ref(page)));
  }

  async readAttachment(name: string): Promise<Uint8Array> {
    const block = await this.reader.read(this.reader.index.attachment(name));
    return inFile(this.name, () => unpackBlock(block));
  }

  async verifyOtherBlocks(): Promise<void> {
    for (const ref of this.reader.index.otherBlocks()) await this.reader.read(ref);
  }

  startReadingAhead(): void {
    this.reader.source.startReadingAhead?.(this.reader.index.byteLength);
    this.fetcher?.startReadingAhead();
  }

  close(reason: unknown): void {
    this.requests.abort(reason);
  }
}
