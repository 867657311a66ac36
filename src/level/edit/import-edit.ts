import { inFile } from '../../pack/bytes.js';
import { decodeChunk } from '../../pack/chunk-codec.js';
import type { Description } from '../../pack/description.js';
import { type Edits, readEdits, writeVoxelChanges } from '../../pack/edits-file.js';
import type { Chunk } from '../../voxels/chunk-store.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { Material } from '../../voxels/materials.js';
import { type Brush, chunkBrush } from './brushes.js';

const NAME = 'The file of edits';

export interface ImportOptions {
  /** Also accept edits that were made on another version of the level. Materials are matched by name. */
  anyVersion?: boolean;
}

export interface ImportResult {
  /** Each material that the level lacks, and how many of the file's voxels were left out because of it. */
  skipped: { material: string; voxels: number }[];
}

/** The voxel changes of an edits file. Its PVS and light are not used, so it can be applied on top of any edits. */
export interface ImportEdit {
  type: 'import';
  /** The file's encoded changes, by chunk key. */
  blocks: Map<number, Uint8Array>;
  /** For each of the file's materials, its id in this level, or -1 if the level lacks it. */
  ids: number[];
  /** Whether every other voxel goes back to how it was baked. */
  replaces?: boolean;
}

/** Checks a whole file before any of it is applied. If voxels are skipped, `remainder` is a file of only those. */
export function readImport(
  file: Uint8Array,
  { id: levelId, materials }: Description,
  { anyVersion = false }: ImportOptions = {},
): ImportResult & { edit: ImportEdit; remainder?: Uint8Array } {
  const edits = inFile(NAME, () => readEdits(file));
  const isSameLevel = edits.level === levelId;
  if (!isSameLevel && !anyVersion)
    throw new VoxleafError('input', `${NAME} belongs to another version of the level: pass anyVersion to apply it`);
  const ids = edits.materials.map((material, id) => (isSameLevel ? id : findMaterial(materials, material)));
  const blocks = new Map(edits.chunks.filter(({ hasVoxels }) => hasVoxels).map(({ key, block }) => [key, block]));
  const edit: ImportEdit = { type: 'import', blocks, ids };
  for (const key of blocks.keys()) inFile(NAME, () => importBrush(edit, key, materials));

  const counts = new Map<string, number>();
  const skippedChanges = new Map<number, Chunk>();
  for (const key of ids.includes(-1) ? blocks.keys() : []) {
    const changes = changesIn(edit, key)?.map((change) => (change > 0 && ids[change - 1] < 0 ? change : 0));
    if (!changes?.some(Boolean)) continue;
    skippedChanges.set(key, changes);
    for (const change of changes.filter(Boolean)) {
      const { name } = edits.materials[change - 1];
      counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }
  // The remainder names no level: it has no PVS or light, so it may be imported but must never be opened as a save.
  const remainder = counts.size > 0 ? writeVoxelChanges({ ...edits, level: '' }, skippedChanges) : undefined;
  return { edit, remainder, skipped: Array.from(counts, ([material, voxels]) => ({ material, voxels })) };
}

/** The part of an import that lies in one chunk. `otherwise` gives the voxels that it leaves out, or -1 to keep them. */
export function importBrush(
  edit: ImportEdit,
  key: number,
  materials: readonly Material[],
  otherwise: (index: number) => number = () => -1,
): Brush {
  const changes = changesIn(edit, key);
  return chunkBrush(key, (index) => (changes?.[index] ? edit.ids[changes[index] - 1] : otherwise(index)), materials);
}

const changesIn = ({ blocks, ids }: ImportEdit, key: number): Chunk | undefined =>
  blocks.has(key) ? decodeChunk(blocks.get(key)!, ids.length + 1, false).voxels : undefined;

/** The id of the material with this name, and if possible this state or else this shape, or -1. */
function findMaterial(materials: readonly Material[], { name, shape, state }: Edits['materials'][number]): number {
  const find = (fits: (other: Material) => boolean): number =>
    materials.findIndex((other) => other.name === name && fits(other));
  const sameState = state === undefined ? -1 : find((other) => other.state === state);
  const exact = sameState >= 0 ? sameState : find((other) => String(other.shape) === String(shape));
  return exact >= 0 ? exact : find(() => true);
}
