import { type Box, type Vec3, boxContains, boxVolume, vec3 } from '../../voxels/box.js';
import { chunkKeyAt, indexInChunk } from '../../voxels/chunk-store.js';
import { AIR } from '../../voxels/materials.js';
import type { ClaimChunk } from '../fill-chunks.js';
import { MAX_PALETTE_LENGTH, badInput, checkBounds, checkLimit } from '../limits.js';
import { type BlockState, blockStateOfTag, parseBlockState } from './block-state.js';
import { type BlockSet, Palette } from './block-set.js';
import { field, isBytes, isCompound, isInteger, isList, isTriple } from './fields.js';
import { idTableOf } from './id-tables.js';
import { modernPalette, stateOfNumericId } from './legacy.js';
import type { Compound, Tag } from './nbt.js';
import { checkRegions, fillRows } from './rows.js';

/** A reader checks the tags and returns this function, which reads the arrays once they are loaded. It may run twice. */
export type PlaceBlocks = (claim: ClaimChunk) => void;

const tooFewBlocks = (): Error => badInput('is damaged: it has fewer blocks than its size says');

const optionalInteger = (tag: Tag | undefined): number | undefined => (isInteger(tag) ? tag : undefined);

/** The box of a Sponge or MCEdit file. Its sizes are unsigned shorts. Its offset only says where it was copied from. */
export function schematicBox(root: Compound): Box {
  const edge = (key: string): number => {
    const value = field(root, key, isInteger);
    return value < 0 ? value & 0xffff : value;
  };
  return { min: [0, 0, 0], max: [edge('Width'), edge('Height'), edge('Length')] };
}

function listPalette(blocks: BlockSet, entries: Tag[], dataVersion: Tag | undefined): Palette {
  checkLimit(entries.length, MAX_PALETTE_LENGTH, 'palette entries');
  const states = modernPalette(entries.map(blockStateOfTag), optionalInteger(dataVersion));
  return new Palette(blocks, states.length, (index) => states[index]);
}

function spongePalette(blocks: BlockSet, numbersByState: Compound, dataVersion: Tag | undefined): Palette {
  const texts = Object.keys(numbersByState);
  checkLimit(texts.length, MAX_PALETTE_LENGTH, 'palette entries');
  const states = modernPalette(texts.map(parseBlockState), optionalInteger(dataVersion));
  const byNumber = new Map<Tag | undefined, BlockState>(
    texts.map((text, index) => [numbersByState[text], states[index]]),
  );
  return new Palette(blocks, MAX_PALETTE_LENGTH, (number) => byNumber.get(number));
}

/** Reads versions 1 to 3, in which a block is a varint index into the palette. */
export function readSponge(root: Compound, blocks: BlockSet): PlaceBlocks {
  const box = schematicBox(root);
  checkRegions([box]);
  const nested = isCompound(root.Blocks) ? root.Blocks : undefined;
  const data = nested ? field(nested, 'Data', isBytes) : field(root, 'BlockData', isBytes);
  if (data.length < boxVolume(box)) throw tooFewBlocks();
  const palette = spongePalette(blocks, field(nested ?? root, 'Palette', isCompound), root.DataVersion);
  return (claim) => {
    let offset = 0;
    fillRows(claim, box, (row) => {
      let at = offset;
      for (let x = 0; x < row.length; x++) {
        let byte = data[at++];
        let number = byte & 127;
        for (let shift = 7; byte > 127 && shift < 35; shift += 7) number |= ((byte = data[at++]) & 127) << shift;
        row[x] = palette.materialId(number);
      }
      if (at > data.length) throw tooFewBlocks();
      offset = at;
    });
  };
}

/**
 * Returns a function that gives the bits of a cell's id above the eighth. `Add` has a byte for each cell. `AddBlocks` has
 * half a byte, and WorldEdit puts the first cell of a pair in the low half, where all other tools use the high half.
 */
function highBitsOf(root: Compound, cells: number): (cell: number) => number {
  const { Add: bytes, AddBlocks: halves } = root;
  if (!isBytes(halves)) return isBytes(bytes) ? (cell) => bytes[cell] & 15 : () => 0;
  // WorldEdit adds tags of its own, and a spare byte after an even number of cells.
  const isWorldEdit = (root.WEOffsetX ?? root.WEOriginX) !== undefined || halves.length === cells / 2 + 1;
  const firstShift = isWorldEdit && !root.SchematicaMapping ? 0 : 4;
  return (cell) => (halves[cell >> 1] >> (firstShift ^ ((cell & 1) << 2))) & 15;
}

/** A block is a numeric id of up to 12 bits, and a data value of 4. */
export function readMcedit(root: Compound, blocks: BlockSet): PlaceBlocks {
  const box = schematicBox(root);
  checkRegions([box]);
  const [ids, data] = [field(root, 'Blocks', isBytes), field(root, 'Data', isBytes)];
  if (Math.min(ids.length, data.length) < boxVolume(box)) throw tooFewBlocks();
  const highBits = highBitsOf(root, boxVolume(box));
  const names = idTableOf(root);
  const palette = new Palette(blocks, 1 << 16, (index) => stateOfNumericId(index >> 4, index & 15, names));
  return (claim) => {
    let offset = 0;
    fillRows(claim, box, (row) => {
      for (let x = 0, at = offset; x < row.length; x++, at++)
        row[x] = palette.materialId((highBits(at) << 12) | (ids[at] << 4) | (data[at] & 15));
      offset += row.length;
    });
  };
}

export const vectorField = (owner: Tag | undefined, key: string): Vec3 =>
  vec3((axis) => field(field(owner, key, isCompound), 'xyz'[axis], isInteger));

/** A negative size reaches back from the position. The blocks are not mirrored. */
function regionBox(region: Tag | undefined): Box {
  const [position, size] = [vectorField(region, 'Position'), vectorField(region, 'Size')];
  const min = vec3((axis) => position[axis] + Math.min(0, size[axis] + 1));
  return { min, max: vec3((axis) => min[axis] + Math.abs(size[axis])) };
}

/** Blocks are packed from the low bit of big-endian 64-bit words, and run on from one word into the next. */
export function readLitematic(root: Compound, blocks: BlockSet): PlaceBlocks {
  const regions = Object.values(field(root, 'Regions', isCompound));
  checkRegions(regions.map(regionBox));
  const paletteLengths = regions.map((region) => field(region, 'BlockStatePalette', isList).length);
  checkLimit(
    paletteLengths.reduce((sum, length) => sum + length, 0),
    MAX_PALETTE_LENGTH,
    'palette entries',
  );
  const placers = regions.map((region): PlaceBlocks => {
    const [box, entries, words] = [
      regionBox(region),
      field(region, 'BlockStatePalette', isList),
      field(region, 'BlockStates', isBytes),
    ];
    const bits = Math.max(2, 32 - Math.clz32(Math.max(1, entries.length) - 1));
    if (8 * words.length < bits * boxVolume(box)) throw tooFewBlocks();
    return (claim) => {
      const palette = listPalette(blocks, entries, root.MinecraftDataVersion);
      let bitOffset = 0;
      fillRows(claim, box, (row) => {
        let at = Math.floor(bitOffset / 8);
        let held = 8 - (bitOffset % 8);
        let buffer = words[at++ ^ 7] >> (8 - held);
        for (let x = 0; x < row.length; x++) {
          for (; held < bits; held += 8) buffer |= words[at++ ^ 7] << held;
          row[x] = palette.materialId(buffer & ((1 << bits) - 1));
          buffer >>= bits;
          held -= bits;
        }
        bitOffset += bits * row.length;
      });
    };
  });
  return (claim) => placers.forEach((place) => place(claim));
}

/** A structure is a sparse list of blocks. Where there are several palettes the game picks one at random, and we take the first. */
export function readStructure(root: Compound, blocks: BlockSet): PlaceBlocks {
  const box: Box = { min: [0, 0, 0], max: field(root, 'size', isTriple) };
  checkBounds(box);
  const entries = isList(root.palettes) && isList(root.palettes[0]) ? root.palettes[0] : field(root, 'palette', isList);
  const palette = listPalette(blocks, entries, root.DataVersion);
  return (claim) => {
    for (const block of field(root, 'blocks', isList)) {
      const [x, y, z] = field(block, 'pos', isTriple);
      if (!boxContains(box, x, y, z)) throw badInput(`is damaged: the block at ${x}, ${y}, ${z} lies outside its size`);
      const id = palette.materialId(field(block, 'state', isInteger));
      if (id !== AIR) claim(chunkKeyAt(x, y, z))[indexInChunk(x, y, z)] = id;
    }
  };
}
