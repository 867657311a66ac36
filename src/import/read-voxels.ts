import type { ImportedModel } from './imported-model.js';
import { badInput, nameFile } from './limits.js';
import { readVox } from './vox/read-vox.js';

/** Files that people take for voxel files, by how they start. */
const NEAR_MISSES: [start: string, cause: string][] = [
  ['VOXLEAF\0', 'is a baked pack, not a voxel file'],
  ['PK\x03\x04', 'is a zip archive: unpack it, and open the voxel file inside'],
  ['version https://git-lfs', 'is a Git LFS pointer: fetch the real file with "git lfs pull"'],
  ['\x0a\x00\x00\x03\x0e\x00format_version', 'is a Bedrock Edition .mcstructure, and only Java Edition files are read'],
  ['<', 'is a web page or XML, not a voxel file'],
];

const startsWith = (bytes: Uint8Array, start: string): boolean =>
  String.fromCharCode(...bytes.subarray(0, start.length)) === start;

const isVox = (bytes: Uint8Array): boolean => startsWith(bytes, 'VOX ');

/** Gzip, or a bare compound tag with a short name. */
const isNbt = (bytes: Uint8Array): boolean => startsWith(bytes, '\x1f\x8b') || startsWith(bytes, '\x0a\x00');

export const isVoxelFile = (bytes: Uint8Array): boolean => isVox(bytes) || isNbt(bytes);

async function readByContent(bytes: Uint8Array): Promise<ImportedModel> {
  if (bytes.length === 0) throw badInput('is empty');
  if (isVox(bytes)) return { ...readVox(bytes), format: 'vox', unknownBlocks: [], warnings: [] };
  const nearMiss = NEAR_MISSES.find(([start]) => startsWith(bytes, start));
  if (nearMiss || !isNbt(bytes))
    throw badInput(nearMiss?.[1] ?? 'is not a voxel file (.vox, .schem, .litematic, .nbt or .schematic)');
  // The block tables are loaded on first use, so that a .vox file does not pay for them.
  const { readMinecraft } = await import('./minecraft/read-minecraft.js');
  return readMinecraft(bytes);
}

/** Reads a voxel file of any format, which it tells by content. `fileName` is only for messages. */
export async function readVoxels(bytes: Uint8Array, fileName: string): Promise<ImportedModel> {
  try {
    const model = await readByContent(bytes);
    if (model.voxels.chunks.size === 0) throw badInput('holds no voxels: all of it is air, or hidden');
    return { ...model, warnings: model.warnings.map((line) => `${fileName}: ${line}`) };
  } catch (error) {
    throw nameFile(error, fileName);
  }
}
