import { readVoxels } from '../../import/read-voxels.js';
import type { Draft } from './draft.js';

// Code that only an editor needs is imported on demand, so that a bake does not wait for it.

export type { ChunkMesh } from './chunk-mesh.js';
export type { Draft, DraftEvents } from './draft.js';
export type { Cutaway, LeafCosts, Remeshed } from './draft-meshes.js';
export { voxelsBetween } from './model-change.js';

/**
 * Starts a live rebake, which has nothing to show until its first `update`.
 *
 * @example
 * const draft = await openDraft();
 * draft.on('leaves', async (tree) => console.log(await draft.pvsOf(tree.leafAt(10, 2, 10))));
 * draft.update(source, source.design);
 */
export const openDraft = async (): Promise<Draft> => new (await import('./draft.js')).Draft();

/** Converts a `.vox` prop to the GLB file that a pack would carry. */
export async function voxPropToGlb(bytes: Uint8Array, fileName: string): Promise<Uint8Array> {
  return (await import('../props/vox-to-glb.js')).voxToGlb(await readVoxels(bytes, fileName));
}
