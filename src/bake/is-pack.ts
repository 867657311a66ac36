import { isVoxelFile } from '../import/read-voxels.js';
import { PACK_FORMAT } from '../pack/pack-index.js';

/** Whether a file is meant as a pack. The name counts where the content says nothing, so that a damaged one is too. */
export function isPack(bytes: Uint8Array, fileName: string): boolean {
  const { magic } = PACK_FORMAT;
  if (new TextDecoder().decode(bytes.subarray(0, magic.length)) === magic) return true;
  return /\.voxleaf$/i.test(fileName) && !isVoxelFile(bytes);
}
