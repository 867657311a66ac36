import { PerspectiveCamera, Raycaster, Scene, Vector3 } from 'three';
import { bakeInWorker, generate } from '../../src/bake/index.js';
import { openLevel } from '../../src/level/index.js';
import { VoxelWorld } from '../../src/three/index.js';

// Each scenario uses the library and disposes of it, and gives weak references to all that must then be collected.
// They run under Node and in a page.

export interface Input {
  /** The address or path of a pack with props and lamps. */
  pack: string;
  eye: [number, number, number];
  /** Draws a frame, where there is a renderer. */
  render?: (scene: Scene, camera: PerspectiveCamera) => void;
}

type Watched = Record<string, WeakRef<object>>;

const watch = (objects: Record<string, object>): Watched =>
  Object.fromEntries(Object.entries(objects).map(([name, object]) => [name, new WeakRef(object)]));

/** A game keeps these from one level to the next. */
const scene = new Scene();
const camera = new PerspectiveCamera();
const { signal } = new AbortController();

async function play({ pack, eye, render }: Input) {
  const world = await VoxelWorld.load(pack, { edits: false, signal });
  scene.add(world);
  camera.position.set(...eye);
  camera.lookAt(eye[0] + 1, eye[1], eye[2]);
  await world.ready(camera);
  world.update(camera);
  render?.(scene, camera);
  const [hit] = new Raycaster(camera.position, new Vector3(1, 0, 0)).intersectObject(world);
  if (!('prop' in hit)) throw new Error('The ray should hit a prop');
  const { level, materials, furnishings } = world;
  return { world, watched: watch({ world, level, materials, furnishings, content: level.content }) };
}

/** A renderer holds on to what it drew last, so another frame follows. */
async function leave(world: VoxelWorld, { render }: Input) {
  await world.dispose();
  render?.(scene, camera);
}

export const scenarios = {
  async 'a finished bake'() {
    const source = generate('rooms', { size: [32, 14, 32] });
    const onProgress = () => {};
    await bakeInWorker(source, { threads: 1, onProgress, signal });
    return watch({ voxels: source.voxels, chunks: source.voxels.chunks, onProgress });
  },

  async 'a bake that is given up'() {
    const source = generate('rooms', { size: [64, 14, 64] });
    const controller = new AbortController();
    const onProgress = () => controller.abort();
    await bakeInWorker(source, { threads: 2, onProgress, signal: controller.signal }).catch(() => {});
    return watch({ voxels: source.voxels, chunks: source.voxels.chunks, onProgress });
  },

  async 'a level that has been dug in'({ pack, eye }) {
    const level = await openLevel(pack, { edits: false, signal });
    await level.fillSphere(eye, 4, 0);
    await level.dispose();
    return watch({ level, content: level.content });
  },

  async 'an idle world'(input) {
    const { world, watched } = await play(input);
    await leave(world, input);
    return watched;
  },

  async 'a world whose workers have jobs'(input) {
    const { world, watched } = await play(input);
    await world.level.fillSphere(input.eye, 4, 0);
    world.level.fillSphere(input.eye, 8, 0).catch(() => {});
    world.settings.smoothLight = false;
    while (world.stats.meshing === 0) {
      await new Promise((resolve) => setTimeout(resolve));
      world.update(camera);
    }
    await leave(world, input);
    return watched;
  },
} satisfies Record<string, (input: Input) => Promise<Watched>>;

export const stillAlive = (watched: Watched) => Object.keys(watched).filter((name) => watched[name].deref());
