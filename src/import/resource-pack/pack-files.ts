import { VoxleafError } from '../../voxels/errors.js';
import { type Archive, type ReadFile, isZip, openZip, readFileOrFolder } from '../archive.js';

/** A Minecraft resource pack, or the jar of the game or of a mod. */
export interface ResourcePack {
  /** Messages call the pack by this name. */
  name: string;
  /** The bytes of a zip or a jar, or the files of a folder. */
  files: Uint8Array | Archive;
}

/** A zip often holds the pack's folder, and not its contents. */
export const ASSET_PATH =
  /^(?:[^/]+\/)?assets\/([^/]+\/(?:(?:blockstates|models)\/.+\.json|textures\/.+\.png(?:\.mcmeta)?))$/;

/** Whether a zip, a jar or a folder holds models or textures for Minecraft. */
export function isResourcePack(files: ResourcePack['files']): boolean {
  if (files instanceof Uint8Array) return isZip(files) && isResourcePack(openZip(files));
  return [...files.keys()].some((path) => ASSET_PATH.test(path));
}

/** Opens the packs at some paths. */
export const readResourcePacks = (paths: readonly string[], readFile: ReadFile): Promise<ResourcePack[]> =>
  Promise.all(
    paths.map(async (name) => ({
      name,
      files: await readFileOrFolder(readFile, name).catch((cause: Error) => {
        throw new VoxleafError('input', `cannot read the resource pack "${name}": ${cause.message}`, { cause });
      }),
    })),
  );
