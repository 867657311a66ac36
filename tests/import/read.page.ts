import { readSource } from '../../src/import/read-source.js';

/** Reads a level file that names `voxelFile`, or gives the message of its refusal. */
export function summarise(levelText: string, voxelFile: Uint8Array) {
  return readSource(new TextEncoder().encode(levelText), 'a.level.json', async () => voxelFile).then(
    ({ format, voxels, materials }) => ({ format, count: voxels.measure().count, color: materials[1].color }),
    (error: Error) => error.message,
  );
}
