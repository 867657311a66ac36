import type { VoxelWorld } from 'voxleaf/three';

export const LEAF_COLORS = { current: 0xffd35c, drawn: 0x4fd98a, resident: 0x4585d6, unloaded: 0x465062 };

export type LeafState = keyof typeof LEAF_COLORS;

/** Gives the state that each leaf has now. */
export function leafStates(world: VoxelWorld): (leaf: number) => LeafState {
  const drawn = new Set(world.drawnLeaves);
  return (leaf) => {
    if (leaf === world.currentLeaf) return 'current';
    if (drawn.has(leaf)) return 'drawn';
    return world.isResident(leaf) ? 'resident' : 'unloaded';
  };
}
