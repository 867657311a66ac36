import { type CullingMode, VoxelWorld } from 'voxleaf/three';
import { METHODS, type Method, UNCULLED_STRIDE } from '../methods.js';
import { type Pose, cameraFor, openDoors, setPose } from '../pose.js';
import { cullBySections } from '../sections/cull-by-sections.js';
import { type Frame, type Resolution, TimedRenderer, cull, nextFrame } from './timed-renderer.js';

export interface SideBySide {
  pack: string;
  /** The URL of the pack that `bakeSections` made. */
  sectionPack: string;
  poses: Pose[];
  resolution: Resolution;
}

const MODES: Record<Method, CullingMode> = {
  none: 'off',
  frustum: 'frustum',
  'section graph': 'full',
  PVS: 'pvs',
  full: 'full',
};

/** Draws each pose by each method in turn, so that other load on the machine affects all of them equally. */
export async function sideBySide({
  pack,
  sectionPack,
  poses,
  resolution,
}: SideBySide): Promise<Record<Method, Frame[]>> {
  const [ours, sectioned] = [await loadWhole(pack, poses), await loadWhole(sectionPack, poses)];
  await cullBySections(sectioned);
  const renderer = new TimedRenderer(resolution);
  const camera = cameraFor(ours.level, resolution[0] / resolution[1]);
  const worldFor = (method: Method): VoxelWorld =>
    Object.assign(method === 'section graph' ? sectioned : ours, { culling: MODES[method] });

  // Warm up, so that the JavaScript and the shaders are compiled and every buffer has its full size.
  for (const method of METHODS) {
    for (const pose of poses) cull(worldFor(method), setPose(camera, pose));
    renderer.draw(worldFor(method), camera);
    if (method !== 'none') renderer.draw(worldFor(method), setPose(camera, poses[0]));
    await nextFrame();
  }

  const frames: Record<Method, Frame[]> = { none: [], frustum: [], 'section graph': [], PVS: [], full: [] };
  for (const [view, pose] of poses.entries()) {
    for (let turn = 0; turn < METHODS.length; turn++) {
      const method = METHODS[(view + turn) % METHODS.length];
      if (method === 'none' && view % UNCULLED_STRIDE > 0) continue;
      const world = worldFor(method);
      // Cull a slightly different view first, as the previous frame would, so that no method reuses another's result.
      cull(world, setPose(camera, { ...pose, lookAt: [pose.lookAt[0] + 0.01, pose.lookAt[1], pose.lookAt[2] + 0.01] }));
      frames[method].push(renderer.draw(world, setPose(camera, pose)));
      if (world.missingLeaves.length > 0) throw new Error(`a frame of "${method}" had holes`);
    }
    await nextFrame();
  }
  await Promise.all([ours.dispose(), sectioned.dispose()]);
  return frames;
}

/** Loads a world with everything resident and the clock stopped, so that streaming plays no part. */
async function loadWhole(url: string, poses: Pose[]): Promise<VoxelWorld> {
  const options = { edits: false, start: false, culling: 'off', memoryBudget: Infinity, now: () => 0 } as const;
  const world = await VoxelWorld.load(url, { ...options, unloadDelay: Infinity, checkInterval: Infinity });
  const camera = cameraFor(world.level);
  openDoors(world.level);
  await world.ready(camera);
  world.culling = 'pvs';
  for (const pose of poses) await world.ready(setPose(camera, pose));
  return world;
}
