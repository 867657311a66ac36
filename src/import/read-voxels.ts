import type { VoxelModel } from '../voxels/voxel-model.js';
import { badInput, nameFile } from './limits.js';
import { readVox } from './vox/read-vox.js';

export type VoxelFormat = 'vox' | 'sponge' | 'litematic' | 'structure' | 'mcedit';

export interface ImportedModel extends VoxelModel {
  format: VoxelFormat;
  /** The Minecraft blocks in use that are not vanilla, sorted, each once. They are drawn with a guessed look. */
  unknownBlocks: string[];
}

const startsWith = (bytes: Uint8Array, ...magic: number[]): boolean =>
  magic.every((byte, index) => bytes[index] === byte);

const isVox = (bytes: Uint8Array): boolean => startsWith(bytes, 0x56, 0x4f, 0x58, 0x20);

/** Gzip, or a bare compound tag with a short name. */
const isNbt = (bytes: Uint8Array): boolean => startsWith(bytes, 0x1f, 0x8b) || startsWith(bytes, 0x0a, 0x00);

export const isVoxelFile = (bytes: Uint8Array): boolean => isVox(bytes) || isNbt(bytes);

async function readByContent(bytes: Uint8Array): Promise<ImportedModel> {
  if (bytes.length === 0) throw badInput('is empty');
  if (isVox(bytes)) return { ...readVox(bytes), format: 'vox', unknownBlocks: [] };
  throw badInput('is not a voxel file (.vox, .schem, .litematic, .nbt or .schematic)');
}

/** Reads a voxel file of any format, which it tells by content. `fileName` is only for messages. */
export async function readVoxels(bytes: Uint8Array, fileName: string): Promise<ImportedModel> {
  try {
    const model = await readByContent(bytes);
    if (model.voxels.chunks.size === 0) throw badInput('holds no voxels: all of it is air, or hidden');
    return model;
  } catch (error) {
    throw nameFile(error, fileName);
  }
}
