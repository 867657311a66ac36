import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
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
