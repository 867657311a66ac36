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

let visit: { world: VoxelWorld; camera: PerspectiveCamera; clock: { ms: number } };

/** Opens a level with the default settings. Returns the bytes of the pack that its first complete frame took. */
export async function arrive({ pack, pose }: { pack: string; pose: Pose }): Promise<number> {
  let bytes = 0;
  const counting = async (url: string, init?: RequestInit): Promise<Response> => {
    const response = await fetch(url, init);
    if (url.endsWith(pack)) bytes += Number(response.headers.get('content-length'));
    return response;
  };
  const clock = { ms: 0 };
  const options = { edits: false, start: pose.position, fetch: counting, now: () => clock.ms } as const;
  const world = await VoxelWorld.load(pack, options);
  visit = { world, camera: place(cameraFor(world.level), pose), clock };
  openDoors(world.level);
  await world.ready(visit.camera);
  return bytes;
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
    if (screen) walked.frames.push(screen.draw(world, place(camera, pose)));
    else cull(world, place(camera, pose));
    console.timeStamp('culled');
    walked.framesWithHoles += Number(world.missingLeaves.length > 0);
  }
  return { ...walked, residentBytes: world.stats.bytes + world.level.bytes };
}
