import type { ImportedModel } from './imported-model.js';
import { badInput, nameFile } from './limits.js';
import { readVox } from './vox/read-vox.js';

const SAVE_AS_VOX = 'file, which is not read: save or convert it as a MagicaVoxel .vox';
const SAVE_AS_SCHEM = 'which is not read: save the build as a Java Edition .schem, with Amulet for example';

/** Files that are not read, by the extension of their name where they have no signature. */
const OTHER_EXTENSIONS: [pattern: RegExp, cause: string][] = [
  [/\.(kvx|vox)$/i, `has no MagicaVoxel header, so it is damaged or a Slab6 ${SAVE_AS_VOX}`],
  [/\.vxc$/i, `is a VoxEdit ${SAVE_AS_VOX}`],
  [/\.mc[ar]$/i, `is a region of a Minecraft world, ${SAVE_AS_SCHEM}`],
];

/** Files that are not read, by how they start. */
const OTHER_SIGNATURES: [starts: string[], cause: string][] = [
  [['VOXLEAF\0'], 'is a baked pack, not a voxel file'],
  [['PK\x03\x04'], 'is a zip archive: unpack it, and open the voxel file inside'],
  [['version https://git-lfs'], 'is a Git LFS pointer: fetch the real file with "git lfs pull"'],
  [['<'], 'is a web page or XML, not a voxel file'],
  [['\x01\x01\0\0', 'QB 2', 'QBCL', 'Qubicle'], `is a Qubicle ${SAVE_AS_VOX}`],
  [['GOX '], `is a Goxel ${SAVE_AS_VOX}`],
  [['VXM', 'VXR', 'VXA', 'VXB', 'VXT'], `is a VoxEdit ${SAVE_AS_VOX}`],
  [['Kvxl'], `is a Slab6 ${SAVE_AS_VOX}`],
  [['\x0a\xe5\xbb\x36'], 'is an Axiom blueprint, which is not read: export it from Axiom as a .schem'],
];

export const startsWith = (bytes: Uint8Array, start: string): boolean =>
  String.fromCharCode(...bytes.subarray(0, start.length)) === start;

export const isVox = (bytes: Uint8Array): boolean => startsWith(bytes, 'VOX ');

/** Whether a file starts with a gzip header, a zlib header, or a compound tag with a short name. */
const isNbt = (bytes: Uint8Array): boolean =>
  ['\x1f\x8b', 'x\x01', 'x\x5e', 'x\x9c', 'x\xda', '\x0a\0'].some((start) => startsWith(bytes, start));

/** Bedrock's NBT is little-endian. Its root has no name, and the length of the first key has its low byte first. */
const isBedrockNbt = (bytes: Uint8Array): boolean =>
  startsWith(bytes, '\x0a\0\0') && bytes[3] > 0 && bytes[4] > 0 && bytes[5] === 0;

export const isVoxelFile = (bytes: Uint8Array): boolean => isVox(bytes) || isNbt(bytes);

const whyNotRead = (bytes: Uint8Array, fileName: string): string =>
  OTHER_SIGNATURES.find(([starts]) => starts.some((start) => startsWith(bytes, start)))?.[1] ??
  OTHER_EXTENSIONS.find(([pattern]) => pattern.test(fileName))?.[1] ??
  'is not a voxel file (.vox, .schem, .litematic, .nbt or .schematic)';

async function readByContent(bytes: Uint8Array, fileName: string): Promise<ImportedModel> {
  if (bytes.length === 0) throw badInput('is empty');
  if (isVox(bytes)) return { ...readVox(bytes), format: 'vox', unknownBlocks: [], warnings: [] };
  if (!isNbt(bytes)) throw badInput(whyNotRead(bytes, fileName));
  if (isBedrockNbt(bytes)) throw badInput(`is a Bedrock Edition .mcstructure, ${SAVE_AS_SCHEM}`);
  // The block tables are loaded on first use, so that a .vox file does not pay for them.
  const { readMinecraft } = await import('./minecraft/read-minecraft.js');
  return readMinecraft(bytes);
}

/** Reads a voxel file of any format, which is recognised by its content. `fileName` is only for messages. */
export async function readVoxels(bytes: Uint8Array, fileName: string): Promise<ImportedModel> {
  try {
    const model = await readByContent(bytes, fileName);
    if (model.voxels.chunks.size === 0) throw badInput('holds no voxels: all of it is air, or hidden');
    return { ...model, warnings: model.warnings.map((line) => `${fileName}: ${line}`) };
  } catch (error) {
    throw nameFile(error, fileName);
  }
}
