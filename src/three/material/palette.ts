import { DataTexture, FloatType, RGBAFormat } from 'three';
import { MAX_LIGHT } from '../../light/light-value.js';
import { MODEL_SIDE, type Surface } from '../../mesh/block-models.js';
import type { TileAnimation } from '../../pack/block-textures.js';
import { type Material, SIDES } from '../../voxels/materials.js';
import { SIDE_SHADES } from './shading.js';

/** Entry `n` has a texel for each side of material `n`, and then one for surface `n` of the block models. */
export const MATERIAL_TEXELS = SIDES.length + 1;

export const MATERIALS_PER_ROW = 128;

/**
 * The texture in which shaders look up how to draw a quad. A texel holds the index of a tile in the tile set or -1, the
 * glow, 1 if the tile cuts holes, and the opacity. Colours are in the face atlas.
 */
export class Palette {
  readonly texture: DataTexture;
  private readonly texels: Float32Array;
  /** The texels whose tile changes with time. */
  private readonly animated: [at: number, animation: TileAnimation][] = [];
  private readonly indices: Map<number, number>;

  /** `tiles` lists the tile numbers that the tile set holds, in its order. */
  constructor(
    materials: readonly Material[],
    surfaces: readonly Surface[],
    tiles: readonly number[] = [],
    animations: readonly TileAnimation[] = [],
  ) {
    const width = MATERIALS_PER_ROW * MATERIAL_TEXELS;
    const height = Math.ceil(Math.max(materials.length, surfaces.length) / MATERIALS_PER_ROW);
    const animationOf = new Map(animations.map((animation) => [animation.tile, animation]));
    this.indices = new Map(tiles.map((tile, index) => [tile, index]));
    this.texels = new Float32Array(4 * width * height);
    const write = (entry: number, side: number, { tile, kind, opacity, emissive }: Surface): void => {
      const at = 4 * (MATERIAL_TEXELS * entry + side);
      // A little shading keeps the form of a glowing block readable.
      const glow = (emissive / MAX_LIGHT) * (SIDE_SHADES[side] ?? 1) ** 0.4;
      const index = this.indices.get(tile) ?? -1;
      this.texels.set([index, glow, Number(kind === 'cutout'), kind === 'translucent' ? opacity : 1], at);
      if (animationOf.has(tile)) this.animated.push([at, animationOf.get(tile)!]);
    };
    materials.forEach(({ kind, opacity, emissive, tiles: bySide }, id) => {
      for (const side of SIDES.keys()) write(id, side, { tile: bySide?.[side] ?? -1, kind, opacity, emissive });
    });
    surfaces.forEach((surface, index) => write(index, MODEL_SIDE, surface));
    this.texture = new DataTexture(this.texels, width, height, RGBAFormat, FloatType);
    this.texture.needsUpdate = true;
  }

  /** Shows the frames of animated tiles that are due at a time in milliseconds. */
  animate(time: number): void {
    for (const [at, { frames, frameTime }] of this.animated) {
      const index = this.indices.get(frames[Math.floor(time / frameTime) % frames.length]) ?? -1;
      if (index !== this.texels[at]) this.texture.needsUpdate = true;
      this.texels[at] = index;
    }
  }
}
