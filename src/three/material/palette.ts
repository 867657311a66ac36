import { DataTexture, FloatType, RGBAFormat } from 'three';
import { MAX_LIGHT } from '../../light/light-value.js';
import { type Material, SIDES } from '../../voxels/materials.js';
import { SIDE_SHADES } from './shading.js';

/**
 * Each material has a texel for each side: the layer of its tile or -1, its glow, 1 if the tile cuts holes, and its
 * opacity. Colours are in the face atlas.
 */
export const MATERIAL_TEXELS = SIDES.length;

export const MATERIALS_PER_ROW = 128;

/** The tiles that some material shows, ascending. Only these become layers of the texture. */
export const usedTiles = (materials: readonly Material[]): number[] =>
  [...new Set(materials.flatMap(({ tiles = [] }) => tiles))].filter((tile) => tile >= 0).sort((a, b) => a - b);

/** Makes the texture in which shaders look up the look of a quad. */
export function createPalette(materials: readonly Material[]): DataTexture {
  const layers = new Map(usedTiles(materials).map((tile, layer) => [tile, layer]));
  const [width, height] = [MATERIALS_PER_ROW * MATERIAL_TEXELS, Math.ceil(materials.length / MATERIALS_PER_ROW)];
  const texels = new Float32Array(4 * width * height);
  materials.forEach(({ kind, opacity, emissive, tiles }, id) => {
    const sides = SIDES.flatMap((_, side) => {
      const layer = layers.get(tiles?.[side] ?? -1) ?? -1;
      // A little shading keeps the form of a glowing block readable.
      const glow = (emissive / MAX_LIGHT) * SIDE_SHADES[side] ** 0.4;
      return [layer, glow, Number(kind === 'cutout'), kind === 'translucent' ? opacity : 1];
    });
    texels.set(sides, 4 * MATERIAL_TEXELS * id);
  });
  const palette = new DataTexture(texels, width, height, RGBAFormat, FloatType);
  palette.needsUpdate = true;
  return palette;
}
