import { badInput } from '../../limits.js';
import { field, isBytes, isCompound, isInteger, isList, isText } from '../fields.js';
import type { Compound, Tag } from '../nbt.js';
import { DOUBLE_PLANT, type WorldBlock, type WorldBlocks } from './world-blocks.js';

/** A cube of 16 blocks, whose cells are in the order x fastest, then z, then y. */
export interface Section {
  /** The height of its lowest blocks. */
  bottom: number;
  /** Indices into `palette`. */
  cells: Uint16Array;
  palette: WorldBlock[];
  /** Gives the name or the numeric id of a cell's biome. */
  biomeAt: (cell: number) => string;
}

const CELLS = 4096;

/** Before this data version, a snapshot of 1.16, an index could run on from one word into the next. */
const FIRST_PADDED_DATA_VERSION = 2527;

/** The cells of a section whose palette has one entry. */
const UNIFORM = new Uint16Array(CELLS);

/** The last two are the names of 1.13. */
const FINISHED = /^(minecraft:)?(full|fullchunk|postprocessed)$/;

/** A finished chunk from before 1.18 has one of these targets until the game has generated what lies below it. */
const ONCE_FINISHED = /^(minecraft:)?(heightmaps|spawn|full)$/;

/** Before 1.18, a chunk's tags were inside `Level`. */
const contentOf = (root: Compound): Compound => (isCompound(root.Level) ? root.Level : root);

/** Whether the game has finished generating a chunk. Around those lies a margin of bare terrain, or of nothing. */
export function isFinished(root: Compound): boolean {
  const { Status: status, below_zero_retrogen: upgrade } = contentOf(root);
  if (isCompound(upgrade) && isText(upgrade.target_status) && ONCE_FINISHED.test(upgrade.target_status)) return true;
  return !isText(status) || FINISHED.test(status);
}

/** Decodes the sections of a chunk of any version, from the bottom up. It throws if any of them is damaged. */
export function sectionsOf(root: Compound, blocks: WorldBlocks): Section[] {
  const chunk = contentOf(root);
  const tags = chunk.sections ?? chunk.Sections;
  const isPadded = !isInteger(root.DataVersion) || root.DataVersion >= FIRST_PADDED_DATA_VERSION;
  const sections: Section[] = [];
  const byHeight = (isList(tags) ? tags : []).filter(isCompound).sort((a, b) => Number(a.Y) - Number(b.Y));
  for (const tag of byHeight) {
    const bottom = 16 * field(tag, 'Y', isInteger);
    const { palette: entries = tag.Palette, data = tag.BlockStates } = isCompound(tag.block_states)
      ? tag.block_states
      : {};
    const biomeAt = isCompound(tag.biomes) ? sectionBiomes(tag.biomes) : chunkBiomes(chunk.Biomes, bottom);
    // A section with neither kind of blocks holds only light.
    if (isList(entries) && entries.length > 0) {
      const cells = unpack(data, CELLS, entries.length, 4, isPadded);
      sections.push({ bottom, cells, palette: entries.map((entry) => blocks.ofTag(entry)), biomeAt });
    } else if (tag.Blocks)
      sections.push({ bottom, cells: numericCells(tag, sections.at(-1), blocks), palette: blocks.numeric, biomeAt });
  }
  return sections;
}

/** Indices are packed from the low bit of big-endian 64-bit words. If they are padded, none crosses into the next word. */
function unpack(
  words: Tag | undefined,
  count: number,
  length: number,
  minBits: number,
  isPadded: boolean,
): Uint16Array {
  if (length === 1) return UNIFORM;
  if (!isBytes(words)) throw badInput('is damaged: a section has a palette and no blocks');
  const bits = isPadded ? Math.max(minBits, 32 - Math.clz32(length - 1)) : (8 * words.length) / count;
  const run = isPadded ? Math.floor(64 / bits) : 64;
  const runBytes = isPadded ? 8 : 8 * bits;
  if (!Number.isInteger(bits) || bits < 1 || bits > 16 || words.length !== runBytes * Math.ceil(count / run))
    throw badInput('is damaged: a section has the wrong number of blocks');
  const indices = new Uint16Array(count);
  const mask = (1 << bits) - 1;
  for (let cell = 0, start = 0; cell < count; start += runBytes)
    for (let at = start, held = 0, buffer = 0, end = Math.min(count, cell + run); cell < end; cell++) {
      for (; held < bits; held += 8) buffer |= words[at++ ^ 7] << held;
      if ((indices[cell] = buffer & mask) >= length) throw badInput('is damaged: a block is not in its palette');
      buffer >>= bits;
      held -= bits;
    }
  return indices;
}

const nibble = (bytes: Uint8Array, cell: number): number => (bytes[cell >> 1] >> ((cell & 1) << 2)) & 15;

/** Before 1.13, a block is an id of 8 bits, 4 more in `Add`, and a data value of 4. */
function numericCells(tag: Compound, below: Section | undefined, blocks: WorldBlocks): Uint16Array {
  const [ids, data, add] = [field(tag, 'Blocks', isBytes), field(tag, 'Data', isBytes), tag.Add];
  if (ids.length !== CELLS || data.length !== CELLS / 2)
    throw badInput('is damaged: a section has the wrong number of blocks');
  const cells = new Uint16Array(CELLS);
  for (let cell = 0; cell < CELLS; cell++) {
    let index = (isBytes(add) ? nibble(add, cell) << 12 : 0) | (ids[cell] << 4) | nibble(data, cell);
    // Only the lower half of a tall plant says which plant it is.
    if (index >> 3 === 2 * DOUBLE_PLANT + 1)
      index = (index & ~7) | ((cell < 256 ? (below?.cells[cell + CELLS - 256] ?? 0) : cells[cell - 256]) & 7);
    blocks.addNumeric((cells[cell] = index));
  }
  return cells;
}

/** Since 1.15 a biome is stored for each cube of 4 blocks. */
const biomeIndex = (cell: number): number => ((cell >> 2) & 3) | ((cell >> 4) & 12) | ((cell >> 6) & 48);

/** Since 1.18 each section has a palette of biomes. */
function sectionBiomes({ palette, data }: Compound): Section['biomeAt'] {
  const names = isList(palette) ? palette.map((name) => (isText(name) ? name.replace('minecraft:', '') : '')) : [];
  if (names.length === 0) return () => '';
  const indices = unpack(data, 64, names.length, 1, true);
  return (cell) => names[indices[biomeIndex(cell)]];
}

/** Before that a chunk has numeric ids: a byte for each column, from 1.13 an int, and from 1.15 an int for each cube. */
function chunkBiomes(ids: Tag | undefined, bottom: number): Section['biomeAt'] {
  if (!isBytes(ids)) return () => '';
  if (ids.length === 256) return (cell) => String(ids[cell & 255]);
  if (ids.length === 1024) return (cell) => String(ids[4 * (cell & 255) + 3]);
  return (cell) => String(ids[4 * (4 * bottom + biomeIndex(cell)) + 3]);
}
