import type { PerspectiveCamera } from 'three';
import { VoxelWorld } from 'voxleaf/three';
import { FRAME_MS, type Pose, cameraFor, openDoors, place } from '../pose.js';
import { type Frame, type Resolution, Screen, cull, nextFrame } from './screen.js';

export interface Walked {
  /** Empty where nothing was rendered. */
  frames: Frame[];
  framesWithHoles: number;
  leavesLoaded: number;
  /** Of the meshes and voxels that are resident at the end. */
  residentBytes: number;
}

/** The clock runs as a real one within a frame, but every frame counts as a sixtieth of a second, as the poses do. */
let visit: { world: VoxelWorld; camera: PerspectiveCamera; clock: { ms: number; setAt: number } };

/** Opens a level with the default settings, and loads its first complete frame. */
export async function arrive({ pack, pose }: { pack: string; pose: Pose }): Promise<void> {
  const clock = { ms: 0, setAt: performance.now() };
  const now = (): number => clock.ms + Math.min(FRAME_MS, performance.now() - clock.setAt);
  const world = await VoxelWorld.load(pack, { edits: false, start: pose.position, now });
  visit = { world, camera: place(cameraFor(world.level), pose), clock };
  openDoors(world.level);
  await world.ready(visit.camera);
}

/** Goes on from `arrive`, streaming only through `update`. Each frame leaves marks in the trace. */
export async function walk({ poses, resolution }: { poses: Pose[]; resolution?: Resolution }): Promise<Walked> {
  const { world, camera, clock } = visit;
  const screen = resolution && new Screen(resolution);
  const walked: Walked = { frames: [], framesWithHoles: 0, leavesLoaded: 0, residentBytes: 0 };
  world.on('leafload', () => walked.leavesLoaded++);
  // The first frame compiles the shaders.
  screen?.draw(world, camera);
  for (const pose of poses) {
    await nextFrame();
    console.timeStamp('frame');
    clock.ms += FRAME_MS;
    clock.setAt = performance.now();
    if (screen) walked.frames.push(screen.draw(world, place(camera, pose)));
    else cull(world, place(camera, pose));
    console.timeStamp('culled');
    walked.framesWithHoles += Number(world.missingLeaves.length > 0);
  }
  return { ...walked, residentBytes: world.stats.bytes + world.level.bytes };
}
