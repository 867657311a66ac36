import type { Level, VoxleafError } from 'voxleaf';

/** Imports edits that were made on any version of a level. `missing` says in words which voxels were left out. */
export async function importAnyVersion(
  level: Level,
  file: Uint8Array,
): Promise<{ isOtherVersion: boolean; missing?: string }> {
  let isOtherVersion = false;
  const { skipped } = await level.importEdits(file).catch((error: VoxleafError) => {
    if (error.code !== 'input') throw error;
    isOtherVersion = true;
    return level.importEdits(file, { anyVersion: true });
  });
  const list = skipped.map(({ material, voxels }) => `${material} (${voxels})`).join(', ');
  return { isOtherVersion, missing: list && `voxels of materials that this level lacks were left out: ${list}` };
}
