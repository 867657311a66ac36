import { type Box, boxSize, boxVolume } from '../../voxels/box.js';
import { AIR } from '../../voxels/materials.js';
import { fillChunks } from '../fill-chunks.js';
import { MAX_PALETTE_LENGTH, badInput, checkLimit } from '../limits.js';
import { javaState } from './bedrock-states.js';
import { BlockSet, Palette } from './block-set.js';
import { field, isBytes, isCompound, isList, isTriple } from './fields.js';
import type { Build } from './finish-build.js';
import { NbtParser, type Tag } from './nbt.js';
import { checkRegions, fillRows } from './rows.js';

/** A bed's colour is a number in its block entity. */
const DYES =
  'white orange magenta light_blue yellow lime pink gray light_gray cyan purple blue brown green red black'.split(' ');

/** Returns the palette index of each cell, which is -1 where it is empty. A layer is a list, or since 26.50 an int array. */
function layerOf(tag: Tag | undefined, cells: number): (cell: number) => number {
  if (isList(tag) && tag.length >= cells) return (cell) => Number(tag[cell]);
  if (!isBytes(tag) || tag.length < 4 * cells) throw badInput('is damaged: it has fewer blocks than its size says');
  const view = new DataView(tag.buffer, tag.byteOffset);
  return (cell) => view.getInt32(4 * cell, true);
}

/** Reads a Bedrock Edition `.mcstructure`. Its cells are in the order z fastest, then y, then x. */
export function readMcstructure(bytes: Uint8Array): Build {
  const parser = new NbtParser(
    () => 0,
    (offset, length) => bytes.subarray(offset, offset + length),
    true,
  );
  parser.push(bytes);
  const root = parser.finish();
  const box: Box = { min: [0, 0, 0], max: field(root, 'size', isTriple) };
  checkRegions([box]);
  const structure = field(root, 'structure', isCompound);
  const tables = field(field(structure, 'palette', isCompound), 'default', isCompound);
  const entries = field(tables, 'block_palette', isList);
  checkLimit(entries.length, MAX_PALETTE_LENGTH, 'palette entries');
  const states = entries.map(javaState);
  const layers = field(structure, 'block_indices', isList);
  // The second layer holds the water of waterlogged blocks.
  const [blockAt, liquidAt] = [
    layerOf(layers[0], boxVolume(box)),
    layers[1] ? layerOf(layers[1], boxVolume(box)) : () => -1,
  ];
  const entities = isCompound(tables.block_position_data) ? tables.block_position_data : {};

  const blocks = new BlockSet();
  const palette = new Palette(blocks, states.length, (index) => states[index]);
  const bedId = (cell: number): number => {
    const entity = isCompound(entities[cell]) ? entities[cell].block_entity_data : undefined;
    const dye = DYES[Number(isCompound(entity) ? entity.color : NaN)] ?? 'red';
    return blocks.materialId({ ...states[blockAt(cell)], name: `${dye}_bed` });
  };
  const idAt = (cell: number): number => {
    const index = blockAt(cell);
    if (index === -1) return AIR;
    if (states[index]?.name === 'black_bed') return bedId(cell);
    const id = palette.materialId(index);
    return id !== AIR && states[liquidAt(cell)]?.name === 'water' ? blocks.variantId(id, { waterlogged: 'true' }) : id;
  };
  const [, height, depth] = boxSize(box);
  const voxels = fillChunks((claim) => {
    let rows = 0;
    fillRows(claim, box, (row) => {
      for (let x = 0; x < row.length; x++) row[x] = idAt(x * height * depth + rows);
      rows++;
    });
  });
  return { voxels, blocks, format: 'mcstructure', warnings: [] };
}
