import type { Box } from '../../../voxels/box.js';
import { MAX_EXTENT } from '../../../voxels/chunk-store.js';
import type { Archive } from '../../archive.js';
import { badInput } from '../../limits.js';
import { isCompound, isInteger } from '../fields.js';
import type { Compound } from '../nbt.js';
import { openNbt } from '../open-nbt.js';
import { unpackLz4 } from './lz4.js';

// In this folder a chunk is Minecraft's: a column of 16 x 16 blocks. A region file has a slot for each of 32 x 32 chunks.

const SECTOR_BYTES = 4096;
const SLOTS = 1024;
const [GZIP, ZLIB, UNCOMPRESSED, LZ4] = [1, 2, 3, 4];

/** This bit of the compression type says that the chunk was too long for the region, and has a file of its own. */
const EXTERNAL = 128;

/** The box of a square of chunks, over all the heights that a section can have. */
export const columnBox = (x: number, z: number, chunks = 1): Box => ({
  min: [16 * x, -MAX_EXTENT / 2, 16 * z],
  max: [16 * (x + chunks), MAX_EXTENT / 2, 16 * (z + chunks)],
});

/** Reads the tags of the chunk in a slot. */
export type ReadChunk = (slot: number) => Promise<Compound>;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** An `.mca` file. It holds none of the file's bytes, so a save of any size can be listed. */
export class Region {
  /** The slots that hold a chunk, once `list` has resolved. */
  slots: Uint16Array = new Uint16Array(0);

  /** Takes a region's place from its name, as the game does. A file that was renamed is placed by one of its chunks. */
  static async locate(files: Archive, path: string): Promise<Region> {
    const named = /(?:^|\/)r\.(-?\d{1,6})\.(-?\d{1,6})\.mca$/i.exec(path);
    if (named) return new Region(files, path, 32 * Number(named[1]), 32 * Number(named[2]));
    const region = new Region(files, path, 0, 0);
    await region.list();
    const read = await region.open();
    for (const slot of region.slots) {
      const root = await read(slot).catch((): Compound => ({}));
      const { xPos, zPos } = isCompound(root.Level) ? root.Level : root;
      if (isInteger(xPos) && isInteger(zPos)) return new Region(files, path, xPos & ~31, zPos & ~31);
    }
    return region;
  }

  /** `x` and `z` are the coordinates of the chunk in slot 0. */
  private constructor(
    private readonly files: Archive,
    readonly path: string,
    private readonly x: number,
    private readonly z: number,
  ) {}

  get box(): Box {
    return columnBox(this.x, this.z, 32);
  }

  boxOf(slot: number): Box {
    return columnBox(this.x + (slot & 31), this.z + (slot >> 5));
  }

  /** Reads the header. The game leaves empty files, which have no chunks. */
  async list(): Promise<void> {
    const header = viewOf(await this.files.get(this.path)!(SECTOR_BYTES));
    if (header.byteLength === 0) return;
    if (header.byteLength < SECTOR_BYTES) throw badInput('is cut short');
    this.slots = Uint16Array.from(Array(SLOTS).keys()).filter((slot) => header.getUint32(4 * slot) !== 0);
  }

  /** Reads the whole file, which stays in memory for as long as the result is kept. */
  async open(): Promise<ReadChunk> {
    const bytes = await this.files.get(this.path)!();
    const view = viewOf(bytes);
    return async (slot) => {
      const start = bytes.length < SECTOR_BYTES ? 0 : SECTOR_BYTES * (view.getUint32(4 * slot) >>> 8);
      if (start < 2 * SECTOR_BYTES || start + 5 > bytes.length) throw badInput('lies outside its file');
      const type = bytes[start + 4];
      const data =
        type & EXTERNAL ? await this.external(slot) : bytes.subarray(start + 5, start + 4 + view.getUint32(start));
      const compression = type & ~EXTERNAL;
      if (![GZIP, ZLIB, UNCOMPRESSED, LZ4].includes(compression))
        throw badInput(`has the unknown compression type ${compression}`);
      const { root, loadArrays } = await openNbt(compression === LZ4 ? unpackLz4(data) : data, () => 0);
      await loadArrays();
      return root;
    };
  }

  private external(slot: number): Promise<Uint8Array> {
    const name = `c.${this.x + (slot & 31)}.${this.z + (slot >> 5)}.mcc`;
    const read = this.files.get(this.path.replace(/[^/]*$/, name));
    if (!read) throw badInput(`is stored in ${name}, which is missing; open the whole folder`);
    return read();
  }
}
