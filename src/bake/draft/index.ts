import type { Level } from '../../level/level.js';
import type { Draft } from './draft.js';
import type { TriangleOptions } from './pvs-triangles.js';

export type { ChunkMesh } from './chunk-mesh.js';
export type { Draft, DraftEvents } from './draft.js';
export type { DoorState } from './draft-leaves.js';
export type { LeafOpening } from './leaf-openings.js';
export type { TriangleOptions };
export type { Cutaway, LeafCosts, Remeshed } from './draft-meshes.js';

/** @internal Only the level tool uses these. */
export { voxelsBetween } from './model-change.js';
/** @internal */
export { type MeasuredModel, measureModel, modelsOf, placeProp } from '../prop-bounds.js';

/**
 * Starts a live rebake, which has nothing to show until its first `update`. Its code is loaded on demand.
 *
 * @example
 * const draft = await openDraft();
 * draft.on('leaves', async (tree) => console.log(await draft.pvsOf(tree.leafAt(10, 2, 10))));
 * draft.update(source, source.design);
 */
export const openDraft = async (): Promise<Draft> => new (await import('./draft.js')).Draft();

/** For each leaf inside a level, counts the triangles of voxels and props in its PVS, as the level tool does. */
export const countPvsTriangles = async (level: Level, options?: TriangleOptions): Promise<Float64Array> =>
  (await import('./pvs-triangles.js')).pvsTriangles(level, options);
