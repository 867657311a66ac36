import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import * as THREE from 'three';
import { VoxelWorld } from '../../../src/three/index.js';
import type { Pose } from '../../support/picture-path.js';
import { type Backend, countDiffering } from '../../support/picture.js';
import { visit } from './furnished.page.js';

/** One view twice: with models parsed by the worker, and by a loader of the page's. */
export async function compareLoaders(pack: Uint8Array, baseUrl: string, backend: Backend, pose: Pose) {
  const parseAsync = Reflect.get(GLTFLoader.prototype, 'parseAsync');
  let parses = 0;
  GLTFLoader.prototype.parseAsync = function (...args) {
    parses++;
    return parseAsync.apply(this, args);
  };
  const viewWith = async (gltfLoader?: GLTFLoader) => {
    const [{ pixels, drawn }] = (await visit(pack, { backend, world: { baseUrl, gltfLoader } }, [pose])).views;
    return { pixels, drawn, parsedOnPage: parses > 0, colours: new Set(pixels).size };
  };
  const [{ pixels, ...worker }, { pixels: expected, ...page }] = [await viewWith(), await viewWith(new GLTFLoader())];
  return { worker, page, differing: countDiffering(pixels, expected) };
}

/** Loads a level whose files lie under `private/`, where only the given `fetch` finds them. It refuses `missing`. */
export async function loadPrivately(pack: Uint8Array, baseUrl: string, pose: Pose, ownLoader: boolean, missing = '') {
  const fetched: string[] = [];
  const errors: string[] = [];
  const world = await VoxelWorld.load(pack, {
    baseUrl: new URL('private/', baseUrl),
    edits: false,
    start: false,
    gltfLoader: ownLoader ? new GLTFLoader() : undefined,
    async fetch(url, init) {
      const name = url.split('/').at(-1)!;
      fetched.push(name);
      return name === missing ? new Response(null, { status: 403 }) : fetch(new URL(name, baseUrl), init);
    },
  });
  world.on('error', ({ message }) => errors.push(message));
  const camera = new THREE.PerspectiveCamera();
  camera.position.set(...pose.position);
  await world.ready(camera);
  const { models, bytes } = world.furnishings.stats;
  await world.dispose();
  return { fetched: fetched.toSorted(), errors, models, bytes };
}
