import { inFile } from '../../pack/bytes.js';
import { decodeChunk } from '../../pack/chunk-codec.js';
import { type Edits, readEdits } from '../../pack/edits-file.js';
import { CHUNK_VOLUME, type Chunk, chunkBox } from '../../voxels/chunk-store.js';
import { VoxleafError } from '../../voxels/errors.js';
import { AIR, type Material } from '../../voxels/materials.js';
import type { LevelState } from '../level-state.js';
import { type Brush, listBrush } from './brushes.js';

const NAME = 'The file of edits';

/** How many chunks are replayed at once. */
const GROUP_CHUNKS = 16;

type Edit = (brush: Brush) => Promise<unknown>;

export interface ImportOptions {
  /** Also take edits that were made on another version of the level. Materials are matched by name. */
  anyVersion?: boolean;
}

/** Makes the voxel edits of a file again. Rows and light are worked out anew, so any edits can go on any others. */
export async function importEdits(
  state: LevelState,
  edit: Edit,
  file: Uint8Array,
  { anyVersion = false }: ImportOptions,
): Promise<void> {
  const edits = inFile(NAME, () => readEdits(file));
  const isSameLevel = edits.level === state.source.description.id;
  if (!isSameLevel && !anyVersion) throw new VoxleafError('input', `${NAME} belongs to another version of the level`);
  const ids = edits.materials.map((material, id) => (isSameLevel ? id : findMaterial(state.materials, material)));
  const blocks = new Map(edits.chunks.filter(({ hasVoxels }) => hasVoxels).map(({ key, block }) => [key, block]));
  const listOf = (key: number): number[] => {
    const { voxels } = inFile(NAME, () => decodeChunk(blocks.get(key)!, ids.length + 1, false));
    return listVoxels(key, voxels, (change) => {
      if (change === 0) return undefined;
      if (ids[change - 1] >= 0) return ids[change - 1];
      throw new VoxleafError('input', `${NAME} uses ${edits.materials[change - 1].name}, which this level lacks`);
    });
  };
  // A dry run, so that a file is applied whole or refused whole.
  for (const key of blocks.keys()) listBrush(listOf(key), state.materials);
  await replay(state, edit, [...blocks.keys()], listOf);
}

/** Puts the chunks that a file of edits names back as they were baked. */
export async function revertEdits(state: LevelState, edit: Edit, file: Uint8Array): Promise<void> {
  const { chunks } = state;
  const keys = readEdits(file).chunks.flatMap(({ key, hasVoxels }) => (hasVoxels ? [key] : []));
  await replay(state, edit, keys, (key) => {
    const baked = chunks.bakedVoxels(key);
    return listVoxels(key, chunks.voxels.chunks.get(key), (material, index) => {
      const original = baked ? baked[index] : AIR;
      return material === original ? undefined : original;
    });
  });
}

async function replay(
  { chunks, materials }: LevelState,
  edit: Edit,
  keys: number[],
  listOf: (key: number) => number[],
): Promise<void> {
  for (let first = 0; first < keys.length; first += GROUP_CHUNKS) {
    const group = keys.slice(first, first + GROUP_CHUNKS);
    await chunks.with(group.map(chunkBox), () =>
      Promise.all(group.map((key) => edit(listBrush(listOf(key), materials)))),
    );
  }
}

/** The voxels of a chunk for which `pick` gives a material. */
function listVoxels(
  key: number,
  values: Chunk | undefined,
  pick: (value: number, index: number) => number | undefined,
): number[] {
  const [x, y, z] = chunkBox(key).min;
  const list: number[] = [];
  for (let index = 0; values && index < CHUNK_VOLUME; index++) {
    const material = pick(values[index], index);
    if (material !== undefined) list.push(x + (index & 31), y + ((index >> 5) & 31), z + (index >> 10), material);
  }
  return list;
}

/** The id of the material with this name, and if possible this shape, or -1. */
function findMaterial(materials: readonly Material[], { name, shape }: Edits['materials'][number]): number {
  const exact = materials.findIndex((other) => other.name === name && String(other.shape) === String(shape));
  return exact >= 0 ? exact : materials.findIndex((other) => other.name === name);
}
