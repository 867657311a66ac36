import { AXES, type Box, boxSize } from '../voxels/box.js';
import { MAX_COORDINATE, MAX_EXTENT } from '../voxels/chunk-store.js';
import { VoxleafError } from '../voxels/errors.js';

/** Cells of a Minecraft file, air included, and voxels of a MagicaVoxel scene, counting every instance. */
export const MAX_CELLS = 2 ** 30;

/** Chunks that hold a voxel: enough for a solid level of `MAX_CELLS` that is not aligned to them. */
export const MAX_CHUNKS = 40_000;

/** Depth of a scene graph, of NBT tags and of an entity's data. */
export const MAX_NESTING = 512;

/** Nodes of a scene graph, counting a shared node once for each place where it is used. */
export const MAX_SCENE_NODES = 500_000;

/** Decompressed bytes of a Minecraft file's block arrays: enough for `MAX_CELLS` where most take one byte. */
export const MAX_BLOCK_DATA_BYTES = 1.25 * 2 ** 30;

/** Decompressed bytes of the rest of a Minecraft file. */
export const MAX_NBT_BYTES = 64 * 2 ** 20;

/** The total weight of the NBT tags that are kept, which estimates their memory. A block of a structure weighs 17. */
export const MAX_NBT_WEIGHT = 18_000_000;

/** Different names of NBT tags. A Sponge palette has one for each entry. */
export const MAX_NBT_KEYS = 100_000;

export const MAX_PALETTE_LENGTH = 65_536;

/** Unpacked bytes of one file in a zip. */
export const MAX_ZIP_ENTRY_BYTES = 2 ** 30;

export const MAX_LEVEL_FILE_BYTES = 32 * 2 ** 20;

/** Numbers, texts, lists and objects in a level file. */
export const MAX_LEVEL_FILE_VALUES = 2_000_000;

/** Doors, props, lights, entities or tour stops of a level file. */
export const MAX_LIST_LENGTH = 100_000;

export const MAX_AUTHORED_LEAVES = 10_000;

/** What a level file's edits may cover in all. */
export const MAX_EDITED_VOXELS = 2 ** 26;
export const MAX_EDITED_CHUNKS = 4096;

export const MAX_TILES = 2048;

/** Tiles that resource packs give a level, counting each frame of an animation. */
export const MAX_BLOCK_TILES = 16_384;

/** Pixels of one image in a resource pack. */
export const MAX_TEXTURE_PIXELS = 4096 ** 2;

export const badInput = (cause: string): VoxleafError => new VoxleafError('input', cause);

/** Throws if `amount` is past its limit. `what` is its unit, in the plural. */
export function checkLimit(amount: number, limit: number, what: string): void {
  if (amount > limit)
    throw new VoxleafError('limit', `has more than the limit of ${limit.toLocaleString('en')} ${what}`);
}

export function checkBounds(bounds: Box, subject = ''): void {
  const size = boxSize(bounds);
  if (size.some((edge) => edge > MAX_EXTENT))
    throw new VoxleafError(
      'limit',
      `${subject}spans ${size.join(' x ')} voxels, and the limit is ${MAX_EXTENT} an axis`,
    );
  const reach = Math.max(...AXES.flatMap((axis) => [-bounds.min[axis], bounds.max[axis]]));
  if (reach > MAX_COORDINATE)
    throw new VoxleafError(
      'limit',
      `${subject}reaches ${reach} voxels from the origin, and the limit is ${MAX_COORDINATE}`,
    );
}

/** Puts a file's name before the message of a `VoxleafError`. Any other error is a bug, and is returned unchanged. */
export function nameFile(error: unknown, fileName: string): unknown {
  return error instanceof VoxleafError ? new VoxleafError(error.code, `${fileName}: ${error.message}`) : error;
}
