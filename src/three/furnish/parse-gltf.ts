// The model worker imports this. A page imports it only if it must parse a file itself.
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { type GLTF, GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { inNode } from '../../workers/platform.js';

type Read = (url: string) => Promise<Uint8Array>;

/** Makes a parser get its buffers and images from `read`. Node has no images, and needs none for picking or collision. */
function readThrough(parser: GLTFParser, folder: string, read: Read, imageErrors: unknown[]): GLTFLoaderPlugin {
  const loadEmbedded = parser.loadBuffer.bind(parser);
  const loadImage = parser.loadImageSource.bind(parser);
  const blobOf = async (uri: string): Promise<Blob> =>
    uri.startsWith('data:') ? (await fetch(uri)).blob() : new Blob([(await read(new URL(uri, folder).href)).slice()]);

  parser.loadBuffer = async (index) => {
    const { uri }: { uri?: string } = parser.json.buffers[index];
    return uri === undefined ? loadEmbedded(index) : (await blobOf(uri)).arrayBuffer();
  };
  parser.loadImageSource = async (index, loader) => {
    if (inNode) throw new Error('Node has no images');
    const image: { uri?: string } = parser.json.images[index];
    let local: string | undefined;
    try {
      if (image.uri !== undefined) local = URL.createObjectURL(await blobOf(image.uri));
      // The parser reads the address before it returns.
      parser.json.images[index] = { ...image, uri: local };
      const texture = loadImage(index, loader);
      parser.json.images[index] = image;
      return await texture;
    } catch (error) {
      imageErrors.push(error instanceof Error ? error : new Error(`image ${index} could not be decoded`));
      throw error;
    } finally {
      if (local) URL.revokeObjectURL(local);
    }
  };
  return { name: 'voxleaf' };
}

/** `folder` is the address that the file's own paths are relative to. A texture that fails is left out. */
export async function parseGltf(
  bytes: Uint8Array,
  folder: string,
  read: Read,
  loader = new GLTFLoader(),
): Promise<GLTF & { imageErrors: unknown[] }> {
  loader.meshoptDecoder ??= MeshoptDecoder;
  const imageErrors: unknown[] = [];
  const plugin = (parser: GLTFParser): GLTFLoaderPlugin => readThrough(parser, folder, read, imageErrors);
  // A loader starts its plugins before it returns, so the user's other files never meet this one.
  const parsing = loader.register(plugin).parseAsync(new Uint8Array(bytes).buffer, folder);
  loader.unregister(plugin);
  return { ...(await parsing), imageErrors };
}
