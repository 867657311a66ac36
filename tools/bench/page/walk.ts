import type { PerspectiveCamera } from 'three';
import { VoxelWorld, type WorldStats } from 'voxleaf/three';
import { FRAME_MS, type Pose, cameraFor, openDoors, setPose } from '../pose.js';
import { type Frame, type Resolution, TimedRenderer, cullWorld, nextFrame } from './timed-renderer.js';

export interface WalkResult {
  /** This is empty if the walk was given no resolution, and so rendered nothing. */
  frames: Frame[];
  framesWithHoles: number;
  leavesLoaded: number;
  /** The size of the meshes and voxels that are resident at the end. */
  residentBytes: number;
}

/** The clock runs as a real one within a frame, but every frame counts as a sixtieth of a second, as the poses do. */
let visit: { world: VoxelWorld; camera: PerspectiveCamera; clock: { ms: number; setAt: number } };

/** Opens a level with the default settings, and loads its first complete frame. */
export async function openWorld({ pack, pose }: { pack: string; pose: Pose }): Promise<void> {
  const clock = { ms: 0, setAt: performance.now() };
  const now = (): number => clock.ms + Math.min(FRAME_MS, performance.now() - clock.setAt);
  const world = await VoxelWorld.load(pack, { edits: false, start: pose.position, now });
  visit = { world, camera: setPose(cameraFor(world.level), pose), clock };
  openDoors(world.level);
  await world.ready(visit.camera);
}

/** Times `load` and `ready` at the level's own start. */
export async function firstFrame(pack: string): Promise<WorldStats & { seconds: number }> {
  const began = performance.now();
  const world = await VoxelWorld.load(pack, { edits: false });
  const { position, height } = world.level.content.start;
  const camera = cameraFor(world.level);
  camera.position.set(...position).y += 0.9 * height;
  await world.ready(camera);
  return { ...world.stats, seconds: (performance.now() - began) / 1000 };
}

/** Moves through the world from `openWorld`, streaming only through `update`. Each frame leaves marks in the trace. */
export async function walk({ poses, resolution }: { poses: Pose[]; resolution?: Resolution }): Promise<WalkResult> {
  const { world, camera, clock } = visit;
  const renderer = resolution && new TimedRenderer(world, camera, resolution);
  const walked: WalkResult = { frames: [], framesWithHoles: 0, leavesLoaded: 0, residentBytes: 0 };
  world.on('leafload', () => walked.leavesLoaded++);
  const cull = (): number => cullWorld(world, camera);
  // The first frame compiles the shaders.
  renderer?.draw(poses[0], cull);
  for (const pose of poses) {
    await nextFrame();
    console.timeStamp('frame');
    clock.ms += FRAME_MS;
    clock.setAt = performance.now();
    if (renderer) walked.frames.push(renderer.draw(pose, cull));
    else cullWorld(world, setPose(camera, pose));
    console.timeStamp('culled');
    walked.framesWithHoles += Number(world.missingLeaves.length > 0);
  }
  return { ...walked, residentBytes: world.stats.bytes + world.level.bytes };
}
