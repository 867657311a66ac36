import { boxOf, boxVolume } from '../../voxels/box.js';
import type { Archive } from '../archive.js';
import { fillChunks } from '../fill-chunks.js';
import type { ImportedModel, WorldPart } from '../imported-model.js';
import { badInput } from '../limits.js';
import { BlockSet } from './block-set.js';
import { isBytes, isCompound, isInteger, isList } from './fields.js';
import { type Build, finishBuild } from './finish-build.js';
import { readLitematic, readMcedit, readSponge, readStructure, schematicBox, vectorField } from './formats.js';
import { type Compound, isBedrockNbt } from './nbt.js';
import { openNbt } from './open-nbt.js';
import { checkRegions } from './rows.js';

const READERS = { sponge: readSponge, mcedit: readMcedit, litematic: readLitematic, structure: readStructure };

/** These arrays have an entry for each cell. */
const CELL_ARRAYS = new Set(['BlockData', 'Data', 'Blocks', 'AddBlocks', 'Add', 'BlockStates']);

/** A varint has at most this many bytes. */
const MAX_BYTES_A_CELL = 5;

/** Tags come in any order. Once the size is known, it is checked against the limits, and it bounds the array's length. */
function blockDataAllowance(key: string, ancestors: readonly Compound[]): number {
  if (!CELL_ARRAYS.has(key)) return 0;
  const schematic = ancestors.slice(0, 2).find(({ Width, Height, Length }) => [Width, Height, Length].every(isInteger));
  const region = key === 'BlockStates' && ancestors.at(-1)?.Size ? ancestors.at(-1) : undefined;
  const box = schematic ? schematicBox(schematic) : region && boxOf([0, 0, 0], vectorField(region, 'Size'));
  if (!box) return Infinity;
  checkRegions([box]);
  return MAX_BYTES_A_CELL * boxVolume(box);
}

function formatOf(root: Compound): keyof typeof READERS {
  if (root.Regions) return 'litematic';
  if (root.BlockData ?? isCompound(root.Blocks)) return 'sponge';
  if (isBytes(root.Blocks)) return 'mcedit';
  if (isList(root.blocks)) return 'structure';
  if (isCompound(root.Data)) throw badInput('is only the settings of a Minecraft save: open the whole folder');
  throw badInput('is Minecraft data with no blocks in it: not a .schem, .litematic, .schematic or structure file');
}

async function readSchematic(bytes: Uint8Array): Promise<Build> {
  const { root: outer, loadArrays } = await openNbt(bytes, blockDataAllowance);
  const root = isCompound(outer.Schematic) ? outer.Schematic : outer;
  const format = formatOf(root);
  const blocks = new BlockSet();
  const place = READERS[format](root, blocks);
  await loadArrays();
  const warnings: string[] = [];
  if (root.Materials === 'Pocket')
    warnings.push('is from Bedrock Edition, so some slabs, fences, trapdoors and buttons may differ from the game');
  return { voxels: fillChunks(place), blocks, format, warnings };
}

/** The readers of worlds and of Bedrock Edition's files are loaded on first use. */
async function readBuild(input: Uint8Array | Archive, part: WorldPart): Promise<Build> {
  if (!(input instanceof Uint8Array)) return (await import('./world/read-world.js')).readWorld(input, part);
  return isBedrockNbt(input) ? (await import('./bedrock.js')).readMcstructure(input) : readSchematic(input);
}

/** Reads a Minecraft file of any format, or the files of a world. */
export async function readMinecraft(input: Uint8Array | Archive, part: WorldPart): Promise<ImportedModel> {
  return finishBuild(await readBuild(input, part));
}
