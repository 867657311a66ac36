import { Body } from '../../src/three/walker/body.js';
import { Collider } from '../../src/three/walker/collider.js';
import { NO_INTENT } from '../../src/three/walker/intent.js';
import type { Vec3 } from '../../src/voxels/box.js';
import type { VoxelModel } from '../../src/voxels/voxel-model.js';

/** Whether a walker that starts just before a voxel gets past it along +Z. */
export function walksPast({ voxels, materials }: VoxelModel, [x, y, z]: Vec3, jumps = false) {
  const { bounds } = voxels.measure();
  const world = { materials, bounds, peekVoxel: voxels.get.bind(voxels), closedDoors: () => [] };
  const body = new Body(new Collider(world), 1.8);
  body.teleport([x + 0.5, y, z - 0.5]);
  body.yaw = Math.PI;
  for (let frame = 0; frame < 120 && body.position[2] < z + 1.3; frame++)
    body.advance(1 / 60, { ...NO_INTENT, forward: 1, up: Number(jumps) });
  return body.position[2] >= z + 1.3;
}
