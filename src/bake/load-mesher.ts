import type { Mesher } from '../mesh/mesh-piece.js';

/** The class that turns voxels into a level's triangles. It is loaded on demand, since a bake does not need it. */
export const loadMesher = async (): Promise<typeof Mesher> => (await import('../mesh/mesh-piece.js')).Mesher;
