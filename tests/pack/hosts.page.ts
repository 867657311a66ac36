import { PerspectiveCamera } from 'three';
import { RangeStore } from '../../src/pack/range-store.js';
import { VoxelWorld, type WorldOptions } from '../../src/three/index.js';

/** Loads a level as a game does, looks from two places, and says what it saw. */
export async function visit(url: string, options: WorldOptions = {}) {
  const world = await VoxelWorld.load(url, { edits: false, ...options });
  const errors: string[] = [];
  world.on('error', ({ message }) => errors.push(message));
  const camera = new PerspectiveCamera(70, 2, 0.1, 500);
  const triangles = [];
  for (const place of [1.5, 158.5]) {
    camera.position.set(place, 2.5, place);
    camera.lookAt(80, 3, 80);
    await world.ready(camera);
    world.update(camera);
    triangles.push(world.stats.triangles);
  }
  const { id } = world.level;
  await world.dispose();
  return { id, triangles, errors };
}

/** Stores a byte for a pack of each size in turn, and says how many ranges each has left. */
export async function storePacks(sizes: number[]) {
  const stores = sizes.map((_, index) => new RangeStore(`pack ${index}`));
  let now = 0;
  Date.now = () => now++;
  for (const [index, store] of stores.entries()) {
    await store.put({ start: 0, end: 1 }, new Uint8Array(1));
    await store.markOpened(sizes[index]);
  }
  return Promise.all(stores.map(async (store) => (await store.list()).length));
}
