import { PerspectiveCamera } from 'three';
import { VoxelWorld } from '../../src/three/index.js';
import type { Vec3 } from '../../src/voxels/box.js';

/** Who adds the header that a guarded pack needs. */
export type Credentials = 'nobody' | 'the fetch option' | 'a patched global fetch';

/** Opens a pack and loads the view from each place. Counts the requests of this thread once the level is open. */
export async function visit(url: string, credentials: Credentials, places: Vec3[]) {
  const plain = fetch;
  let requests = 0;
  const counted = (address: RequestInfo | URL, init?: RequestInit) => {
    const headers = new Headers(init?.headers);
    if (credentials !== 'nobody') headers.set('x-key', 'sesame');
    requests++;
    return plain(address, { ...init, headers });
  };
  if (credentials !== 'the fetch option') globalThis.fetch = counted;
  const options = credentials === 'the fetch option' ? { fetch: counted } : {};
  const world = await VoxelWorld.load(url, { ...options, start: false, edits: false });
  const errors: string[] = [];
  world.on('error', ({ message }) => errors.push(message));
  const camera = new PerspectiveCamera(70, 2, 0.1, 500);
  const views = [];
  for (const [at, place] of places.entries()) {
    camera.position.set(...place);
    camera.lookAt(80, 3, 80);
    await world.ready(camera);
    world.update(camera);
    views.push({ triangles: world.stats.triangles, drawn: world.drawnLeaves, missing: world.missingLeaves });
    // The first row is asked for before any worker has started.
    if (at === 0) requests = 0;
  }
  const voxel = await world.level.voxelAt(300, 0, 5);
  await world.dispose();
  return { seen: { views, voxel, errors }, requests };
}
