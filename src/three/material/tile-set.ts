import { DataArrayTexture, LinearMipmapLinearFilter, MathUtils, RepeatWrapping, SRGBColorSpace } from 'three';
import { FIRST_BLOCK_TILE, type TileAnimation, decodeBlockTextures } from '../../pack/block-textures.js';
import type { Textures } from '../../pack/content.js';
import type { Fetch } from '../../pack/http-source.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { Material } from '../../voxels/materials.js';

export interface TileSource {
  textures?: Textures;
  /** @internal Reads the attachment that holds the tiles from resource packs. */
  readBlockTextures?: () => Promise<Uint8Array>;
  /** What the paths of the images are relative to. Default: the page. */
  baseUrl?: string | URL;
  fetch?: Fetch;
  signal?: AbortSignal;
}

export interface TileSet {
  texture: DataArrayTexture;
  /** The number by which materials name each tile of the texture. */
  tiles: number[];
  animations: TileAnimation[];
}

/** The layers, and the texels along an edge, that WebGL 2 and WebGPU promise to an array texture. */
const MAX_LAYERS = 256;
const MAX_HEIGHT = 2048;

/**
 * Loads the tiles that materials use into an array texture. Each has a layer of its own while there are enough, and
 * otherwise each layer is a column of them.
 */
export async function loadTileSet(materials: readonly Material[], source: TileSource): Promise<TileSet | undefined> {
  const named = new Set(materials.flatMap(({ tiles = [] }) => tiles));
  const own = [...named]
    .filter((tile) => source.textures && tile >= 0 && tile < FIRST_BLOCK_TILE)
    .sort((a, b) => a - b);
  const [images, blocks] = await Promise.all([
    own.length > 0 ? loadTiles(source.textures!, own, source) : [],
    source.readBlockTextures?.().then(decodeBlockTextures),
  ]);
  const squares = [...images, ...(blocks?.tiles ?? [])];
  if (squares.length === 0) return undefined;
  const rows = MathUtils.ceilPowerOfTwo(Math.ceil(squares.length / MAX_LAYERS));
  const largest = Math.max(...squares.map(edgeOf));
  // The mipmaps of a column keep its tiles apart only if their size is a power of two.
  const size = rows === 1 ? largest : Math.min(MathUtils.ceilPowerOfTwo(largest), MAX_HEIGHT / rows);
  const layers = Math.ceil(squares.length / rows);
  const texels = new Uint8Array(4 * size * size * rows * layers);
  squares.forEach((square, index) => texels.set(fillHoles(scaledUpsideDown(square, size)), 4 * size * size * index));

  const texture = new DataArrayTexture(texels, size, size * rows, layers);
  texture.colorSpace = SRGBColorSpace;
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  const tiles = squares.map((_, index) => own[index] ?? FIRST_BLOCK_TILE + index - own.length);
  return { texture, tiles, animations: blocks?.animations ?? [] };
}

/** Returns the RGBA bytes of some of a level file's tiles. */
async function loadTiles(textures: Textures, used: number[], source: TileSource): Promise<Uint8Array[]> {
  const tiles =
    'atlas' in textures
      ? pick(cutAtlas(await loadImage(textures.atlas, source), textures.tileSize), used)
      : await Promise.all(pick(textures.tiles, used).map(async (path) => squareOf(await loadImage(path, source))));
  const size = Math.max(...tiles.map(({ edge }) => edge));
  const context = new OffscreenCanvas(size, size).getContext('2d', { willReadFrequently: true })!;
  const squares = tiles.map(({ image, x, y, edge }) => {
    context.clearRect(0, 0, size, size);
    context.drawImage(image, -x, -y);
    return new Uint8Array(context.getImageData(0, 0, edge, edge).data.buffer);
  });
  for (const { image } of tiles) image.close();
  return squares;
}

const edgeOf = (square: Uint8Array): number => Math.sqrt(square.length / 4);

/** Textures start with their bottom row. */
function scaledUpsideDown(square: Uint8Array, size: number): Uint8Array {
  const [edge, from, to] = [edgeOf(square), new Uint32Array(square.slice().buffer), new Uint32Array(size * size)];
  const nearest = (at: number): number => Math.floor(((at + 0.5) * edge) / size);
  for (let y = 0; y < size; y++)
    for (let x = 0; x < size; x++) to[x + size * y] = from[nearest(x) + edge * nearest(size - 1 - y)];
  return new Uint8Array(to.buffer);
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
function fillHoles(texels: Uint8Array): Uint8Array {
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
