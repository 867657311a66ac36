import { boxContains } from 'voxleaf';
import type { VoxelWorld } from 'voxleaf/three';
import { SectionGraph } from './section-graph.js';
import { readOpacity } from './sections.js';

/**
 * Makes a world opened from `bakeSections` cull by the section graph. It stays in `full` mode, so it still leaves out
 * the faces that point away, as Sodium does. A lamp's shadow is culled by the graph too, and the sun's by its frustum.
 */
export async function cullBySections(world: VoxelWorld): Promise<void> {
  const { tree } = world.level;
  const hold = world.level.hold(tree.inner);
  await hold.ready;
  const graph = new SectionGraph(tree.inner, (section) => readOpacity(world.level, section));
  hold.release();

  const { culler } = world.createSight().occluders;
  const cullAsUsual = culler.cull.bind(culler);
  culler.cull = (view, mode, into) => {
    if (mode !== 'full') return cullAsUsual(view, mode, into);
    if (view.orthographic || !boxContains(tree.inner, view.eye[0], view.eye[1], view.eye[2]))
      return cullAsUsual(view, 'frustum', into);
    into.begin(view);
    into.detail = 'leaves';
    if (graph.search(view, into)) for (let leaf = tree.firstOutside; leaf < tree.count; leaf++) into.add(leaf);
    into.end();
  };
}
