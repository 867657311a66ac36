import { type Archive, isZip, openZip } from './archive.js';
import type { ImportedModel, WorldPart } from './imported-model.js';
import { badInput, nameFile } from './limits.js';
import { quote } from './suggest.js';
import { readVox } from './vox/read-vox.js';

const SAVE_AS_VOX = 'file, which is not read: save or convert it as a MagicaVoxel .vox';
const BEFORE_ANVIL = 'is from before Minecraft 1.2: open the world once in a later version, which converts it';

const VOXEL_EXTENSION = /\.(vox|schem|schematic|litematic|nbt|mcstructure)$/i;
const REGION_EXTENSION = /\.mca$/i;

/** Files that are not read, by the extension of their name where they have no signature. */
const OTHER_EXTENSIONS: [pattern: RegExp, cause: string][] = [
  [/\.(kvx|vox)$/i, `has no MagicaVoxel header, so it is damaged or a Slab6 ${SAVE_AS_VOX}`],
  [/\.vxc$/i, `is a VoxEdit ${SAVE_AS_VOX}`],
  [/\.mcr$/i, BEFORE_ANVIL],
];

/** Files that are not read, by how they start. */
const OTHER_SIGNATURES: [starts: string[], cause: string][] = [
  [['VOXLEAF\0'], 'is a baked pack, not a voxel file'],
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

/** A region has no signature. Its header gives the sector of each chunk, where a length and a compression type follow. */
function isRegion(bytes: Uint8Array, fileName: string): boolean {
  if (bytes[0] !== 0 || /\.mcr$/i.test(fileName)) return false;
  const entry = bytes.subarray(0, 4096).findIndex(Boolean) & ~3;
  const start = 4096 * ((bytes[entry + 1] << 8) | bytes[entry + 2]);
  return (
    REGION_EXTENSION.test(fileName) || (start >= 8192 && bytes[start] === 0 && [1, 2, 3, 4].includes(bytes[start + 4]))
  );
}

export const isVoxelFile = (bytes: Uint8Array): boolean => isVox(bytes) || isNbt(bytes);

const whyNotRead = (bytes: Uint8Array, fileName: string): string =>
  OTHER_SIGNATURES.find(([starts]) => starts.some((start) => startsWith(bytes, start)))?.[1] ??
  OTHER_EXTENSIONS.find(([pattern]) => pattern.test(fileName))?.[1] ??
  'is not a voxel file (.vox, .schem, .litematic, .nbt, .schematic, .mcstructure or .mca)';

/** The block tables are loaded on first use, so that a .vox file does not pay for them. */
const readMinecraft = async (input: Uint8Array | Archive, part: WorldPart): Promise<ImportedModel> =>
  (await import('./minecraft/read-minecraft.js')).readMinecraft(input, part);

/** Reads the save in a zip or a folder, or else its one voxel file. */
async function readArchive(files: Archive, kind: 'zip' | 'folder', part: WorldPart): Promise<ImportedModel> {
  const paths = [...files.keys()];
  const has = (pattern: RegExp): boolean => paths.some((path) => pattern.test(path));
  if (has(REGION_EXTENSION)) return readMinecraft(files, part);
  if (has(/\.mcr$/i)) throw badInput(BEFORE_ANVIL);
  if (has(/(^|\/)db\/CURRENT$/))
    throw badInput('is a Bedrock Edition world, which is not read: export the build as a .mcstructure');
  const found = paths.filter((path) => VOXEL_EXTENSION.test(path)).sort();
  if (found.length === 0) throw badInput(`is a ${kind} with no voxel file and no regions of a Minecraft world in it`);
  if (found.length > 1)
    throw badInput(
      `is a ${kind} with ${found.length} voxel files, such as ${quote(found[0])} and ${quote(found[1])}: open one of them`,
    );
  return readFile(await files.get(found[0])!(), found[0], part).catch((error: unknown) => {
    throw nameFile(error, found[0]);
  });
}

async function readFile(bytes: Uint8Array, fileName: string, part: WorldPart): Promise<ImportedModel> {
  if (bytes.length === 0) throw badInput('is empty');
  if (isRegion(bytes, fileName)) {
    const name = fileName.replace(/^.*[/\\]/, '').replace(/(\.mca)?$/i, '.mca');
    return readMinecraft(new Map([[name, async () => bytes]]), part);
  }
  if (!isVoxelFile(bytes)) throw badInput(whyNotRead(bytes, fileName));
  if (part.box ?? part.dimension) throw badInput('is not a Minecraft world, so it takes no dimension or box');
  return isVox(bytes)
    ? { ...readVox(bytes), format: 'vox', unknownBlocks: [], warnings: [] }
    : readMinecraft(bytes, part);
}

/**
 * Reads a voxel file of any format, which is recognised by its content, or a Minecraft world from its zip or the files of
 * its folder. `fileName` is for messages, and places a region file that is named as in a save.
 */
export async function readVoxels(
  input: Uint8Array | Archive,
  fileName: string,
  part: WorldPart = {},
): Promise<ImportedModel> {
  try {
    const model = await (!(input instanceof Uint8Array)
      ? readArchive(input, 'folder', part)
      : isZip(input)
        ? readArchive(openZip(input), 'zip', part)
        : readFile(input, fileName, part));
    if (model.voxels.chunks.size === 0) throw badInput('holds no voxels: all of it is air, or hidden');
    return { ...model, warnings: model.warnings.map((line) => `${fileName}: ${line}`) };
  } catch (error) {
    throw nameFile(error, fileName);
  }
}
