import { type BlockTextures, FIRST_BLOCK_TILE, type TileAnimation } from '../../pack/block-textures.js';
import { SHAPE_UNITS } from '../../voxels/materials.js';
import { MAX_BLOCK_TILES, checkLimit } from '../limits.js';
import { type Image, type Texture, resized } from './texture.js';

/** Tiles are scaled down until they all fit in this many pixels. */
const MAX_PIXELS = 2048 ** 2;

/** Takes a place in a tile to one in a texture, both in sixteenths from the bottom left: u = a·s + b·t + c, then v alike. */
export type Mapping = readonly number[];

export const SAME_PLACE: Mapping = [1, 0, 0, 0, 1, 0];

export const WHITE = 0xffffff;

/** One texture of a tile. Each layer is drawn over those before it. */
export interface Layer {
  id: string;
  texture: Texture;
  /** The sRGB colour by which it is multiplied. */
  tint: number;
  mapping: Mapping;
}

export const layerKey = ({ id, tint, mapping }: Layer): string => [id, tint, mapping].join();

/** Collects the tiles that a level's blocks need. Turns, tints and overlays are baked into them, so shaders need none. */
export class TileList {
  private readonly tiles: { layers: Layer[]; frame: number }[] = [];
  private readonly animations: TileAnimation[] = [];
  private readonly known = new Map<string, number>();

  get isEmpty(): boolean {
    return this.tiles.length === 0;
  }

  /** Returns the number by which materials name the tile. */
  add(layers: Layer[]): number {
    const key = layers.map(layerKey).join(' ');
    if (this.known.has(key)) return this.known.get(key)!;
    const tile = FIRST_BLOCK_TILE + this.tiles.length;
    const { steps, stepTime } = (layers.find(({ texture }) => texture.steps.length > 1) ?? layers[0]).texture;
    const frames = [...new Set(steps)];
    checkLimit(this.tiles.push(...frames.map((frame) => ({ layers, frame }))), MAX_BLOCK_TILES, 'tiles');
    if (frames.length > 1)
      this.animations.push({ tile, frames: steps.map((frame) => tile + frames.indexOf(frame)), frameTime: stepTime });
    this.known.set(key, tile);
    return tile;
  }

  render(): BlockTextures {
    const { tiles, animations } = this;
    let tileSize = Math.max(...tiles.map(({ layers }) => layers[0].texture.frames[0].width));
    while (tiles.length * tileSize ** 2 > MAX_PIXELS) tileSize = Math.ceil(tileSize / 2);
    return { tileSize, animations, tiles: tiles.map(({ layers, frame }) => renderTile(layers, frame, tileSize).data) };
  }
}

export function renderTile(layers: readonly Layer[], frame: number, edge: number): Image {
  const data = new Uint8Array(4 * edge * edge);
  const pixelAt = (sixteenths: number): number =>
    ((Math.floor((sixteenths * edge) / SHAPE_UNITS) % edge) + edge) % edge;
  layers.forEach(({ texture, tint, mapping: [a, b, c, d, e, f] }, layer) => {
    const source = resized(texture.frames[frame % texture.frames.length], edge).data;
    const isPlain = layer === 0 && tint === WHITE && [a, b, c, d, e, f].join() === SAME_PLACE.join();
    if (isPlain) return data.set(source);
    for (let pixel = 0; pixel < edge * edge; pixel++) {
      const s = (((pixel % edge) + 0.5) * SHAPE_UNITS) / edge;
      const t = SHAPE_UNITS - ((Math.floor(pixel / edge) + 0.5) * SHAPE_UNITS) / edge;
      const from = 4 * (pixelAt(a * s + b * t + c) + edge * (edge - 1 - pixelAt(d * s + e * t + f)));
      const cover = layer === 0 || data[4 * pixel + 3] === 0 ? 1 : source[from + 3] / 255;
      for (let channel = 0; channel < 3; channel++) {
        const tinted = (source[from + channel] * ((tint >> (16 - 8 * channel)) & 255)) / 255;
        data[4 * pixel + channel] = Math.round(cover * tinted + (1 - cover) * data[4 * pixel + channel]);
      }
      data[4 * pixel + 3] = Math.max(data[4 * pixel + 3], source[from + 3]);
    }
  });
  return { width: edge, height: edge, data };
}
