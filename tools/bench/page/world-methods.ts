import { type CullingMode, VoxelWorld } from 'voxleaf/three';
import { type Pose, cameraFor, openDoors, setPose } from '../pose.js';
import { type DrawView, type Resolution, TimedRenderer, cullWorld } from './timed-renderer.js';

/**
 * Loads a world with everything resident and the clock stopped, so that streaming plays no part, and returns a way to
 * draw it in each culling mode. `--compare` bundles this file with another build, so it uses only released names.
 */
export async function worldMethods(
  pack: string,
  poses: Pose[],
  resolution: Resolution,
): Promise<(mode: CullingMode) => DrawView> {
  const options = { edits: false, start: false, culling: 'off', memoryBudget: Infinity, now: () => 0 } as const;
  const world = await VoxelWorld.load(pack, { ...options, unloadDelay: Infinity, checkInterval: Infinity });
  const camera = cameraFor(world.level, resolution[0] / resolution[1]);
  openDoors(world.level);
  await world.ready(camera);
  world.culling = 'pvs';
  for (const pose of poses) await world.ready(setPose(camera, pose));

  const renderer = new TimedRenderer(world, camera, resolution);
  // One frame of everything uploads every buffer and compiles every shader.
  world.culling = 'off';
  renderer.draw(poses[0], () => cullWorld(world, camera));
  return (mode) =>
    renderer.warmUp(poses, () => {
      if (world.culling !== mode) world.culling = mode;
      cullWorld(world, camera);
      if (world.missingLeaves.length > 0) throw new Error(`a frame with culling "${mode}" had holes`);
    });
}
