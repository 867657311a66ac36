import { VoxleafError } from '../voxels/errors.js';
import { checksum, matches } from './block.js';
import { BlockFetcher, type FetcherOptions, failedChecksum } from './block-fetcher.js';
import type { ByteSource } from './byte-source.js';
import { inFile } from './bytes.js';
import { endOf } from './coalesce.js';
import { HEADER_BYTES, readHeader } from './container.js';
import { PACK_FORMAT, PackIndex } from './pack-index.js';
import { backOff, sleep } from './retry.js';

/** The first request is this long, which covers the root of most packs, so that they open with one request. */
const FIRST_READ_BYTES = 16 * 1024;

/** Progress in bytes. `total` can grow once the length of the index is known. */
export interface Progress {
  loaded: number;
  total: number;
}

export interface ReaderOptions extends FetcherOptions {
  onProgress?: (progress: Progress) => void;
}

/** A pack's index, and the means to fetch the blocks that it lists. */
export class PackReader extends BlockFetcher {
  readonly index: PackIndex;
  /** The block that `index` was made from. */
  private readonly root: Uint8Array;
  readonly name: string;

  static async open(source: ByteSource, options: ReaderOptions): Promise<PackReader> {
    for (let failures = 1; ; failures++) {
      const root = await readRoot(source, options, failures > 1);
      if (root) return new PackReader(source, root, await PackIndex.read(source.name, root), options);
      if (!source.isRemote || failures >= options.retry.attempts) throw failedChecksum(source, HEADER_BYTES);
      await sleep(backOff(options.retry, failures), options.signal);
    }
  }

  private constructor(source: ByteSource, root: Uint8Array, index: PackIndex, options: ReaderOptions) {
    super(source, options);
    this.name = source.name;
    this.root = root;
    this.index = index;
    if (source.size !== undefined && source.size < this.index.byteLength) throw cutShort(source);
  }

  protected override async checkUnchanged(): Promise<void> {
    const header = await this.source.read(0, HEADER_BYTES, { signal: this.options.signal, fresh: true });
    if (inFile(this.name, () => readHeader(PACK_FORMAT, header)).checksum === checksum(this.root)) return;
    throw new VoxleafError('pack', `${this.name} was replaced while it was open: open it again`);
  }
}

/** Fetches the root block. Returns undefined if it fails its checksum. */
async function readRoot(
  source: ByteSource,
  { signal, onProgress }: ReaderOptions,
  fresh: boolean,
): Promise<Uint8Array | undefined> {
  let done = 0;
  let total = 0;
  const read = (offset: number, length: number): Promise<Uint8Array> =>
    source.read(offset, length, {
      signal,
      fresh,
      onBytes: (loaded, size) => onProgress?.({ loaded: done + loaded, total: (total = done + size) }),
    });
  const start = await read(0, FIRST_READ_BYTES);
  const ref = inFile(source.name, () => readHeader(PACK_FORMAT, start));
  if (source.size !== undefined && source.size < endOf(ref)) throw cutShort(source);
  const root = new Uint8Array(ref.length);
  root.set(start.subarray(ref.offset, endOf(ref)));
  done = start.length;
  const missing = endOf(ref) - done;
  if (missing > 0) root.set((await read(done, missing)).subarray(0, missing), done - ref.offset);
  signal.throwIfAborted();
  if (total === 0) onProgress?.({ loaded: endOf(ref), total: endOf(ref) });
  return matches(root, ref) ? root : undefined;
}

const cutShort = ({ name, size }: ByteSource): VoxleafError =>
  new VoxleafError('pack', `${name} is truncated: it ends after ${size} bytes`);
