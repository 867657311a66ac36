// Imported on demand, so that only a level with textures makes an app fetch this.
import { DataArrayTexture, LinearMipmapLinearFilter, RepeatWrapping, SRGBColorSpace } from 'three';
import type { Textures } from '../../pack/content.js';
import type { Fetch } from '../../pack/http-source.js';
import { VoxleafError } from '../../voxels/errors.js';

export interface TileSource {
  /** What the paths of the images are relative to. Default: the page. */
  baseUrl?: string | URL;
  fetch?: Fetch;
  signal?: AbortSignal;
}

/** The layers that WebGL 2 and WebGPU promise to an array texture. */
const MAX_LAYERS = 256;

/**
 * Loads these tiles as the layers of an array texture, where each repeats and has mipmaps of its own, so none can
 * bleed into another.
 */
export async function loadTileSet(textures: Textures, used: number[], source: TileSource): Promise<DataArrayTexture> {
  if (used.length > MAX_LAYERS)
    throw new VoxleafError('limit', `the materials use ${used.length} different tiles, and the limit is ${MAX_LAYERS}`);
  const tiles =
    'atlas' in textures
      ? pick(cutAtlas(await loadImage(textures.atlas, source), textures.tileSize), used)
      : await Promise.all(pick(textures.tiles, used).map(async (path) => squareOf(await loadImage(path, source))));
  const size = Math.max(...tiles.map(({ edge }) => edge));
  const context = new OffscreenCanvas(size, size).getContext('2d', { willReadFrequently: true })!;
  context.imageSmoothingEnabled = false;
  // Textures start with their bottom row.
  context.setTransform(1, 0, 0, -1, 0, size);
  const texels = new Uint8Array(4 * size * size * tiles.length);
  tiles.forEach(({ image, x, y, edge }, layer) => {
    context.clearRect(0, 0, size, size);
    context.drawImage(image, x, y, edge, edge, 0, 0, size, size);
    texels.set(fillHoles(context.getImageData(0, 0, size, size).data), 4 * size * size * layer);
  });
  for (const { image } of tiles) image.close();

  const texture = new DataArrayTexture(texels, size, size, tiles.length);
  texture.colorSpace = SRGBColorSpace;
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  return texture;
}

function pick<T>(tiles: T[], used: number[]): T[] {
  const missing = used.find((tile) => tile >= tiles.length);
  if (missing !== undefined)
    throw new VoxleafError('input', `a material uses tile ${missing}, but the textures have ${tiles.length} tiles`);
  return used.map((tile) => tiles[tile]);
}

/** A square of an image. */
interface Tile {
  image: ImageBitmap;
  x: number;
  y: number;
  edge: number;
}

/** The top square, which in a strip of animation frames is the first. */
const squareOf = (image: ImageBitmap): Tile => ({ image, x: 0, y: 0, edge: Math.min(image.width, image.height) });

function cutAtlas(image: ImageBitmap, edge: number): Tile[] {
  const columns = Math.floor(image.width / edge);
  return Array.from({ length: columns * Math.floor(image.height / edge) }, (_, tile) => ({
    image,
    x: (tile % columns) * edge,
    y: Math.floor(tile / columns) * edge,
    edge,
  }));
}

async function loadImage(
  path: string,
  { baseUrl = '', fetch: request = fetch, signal }: TileSource,
): Promise<ImageBitmap> {
  try {
    const response = await request(new URL(path, new URL(baseUrl, location.href)).href, { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await createImageBitmap(await response.blob());
  } catch (cause) {
    signal?.throwIfAborted();
    throw new VoxleafError('network', `${path}: cannot load the texture (${(cause as Error).message})`, { cause });
  }
}

/** Gives clear texels the mean colour of the rest, or filtering would draw a black rim around every hole. */
function fillHoles(texels: Uint8ClampedArray): Uint8ClampedArray {
  for (let channel = 0; channel < 3; channel++) {
    let [sum, weight] = [0, 0];
    for (let at = 0; at < texels.length; at += 4) {
      sum += texels[at + channel] * texels[at + 3];
      weight += texels[at + 3];
    }
    for (let at = 0; at < texels.length; at += 4) if (texels[at + 3] === 0) texels[at + channel] = sum / weight;
  }
  return texels;
}
