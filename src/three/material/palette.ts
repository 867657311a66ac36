import { Color, DataTexture, FloatType, RGBAFormat } from 'three';
import { MAX_LIGHT } from '../../light/light-value.js';
import { type Material, SIDES } from '../../voxels/materials.js';
import { SIDE_SHADES } from './shading.js';

/**
 * Each material has this many texels, in a row. The first is its linear colour and opacity. Then comes one for each
 * side: the layer of its tile or -1, its glow, whether the tile cuts holes, and how much of the baked light the side catches.
 */
export const MATERIAL_TEXELS = 8;

export const MATERIALS_PER_ROW = 128;

/** The tiles that some material shows, ascending. Only these become layers of the texture. */
export const usedTiles = (materials: readonly Material[]): number[] =>
  [...new Set(materials.flatMap(({ tiles = [] }) => tiles))].filter((tile) => tile >= 0).sort((a, b) => a - b);

/** What the shaders look up by material id. */
export function createPalette(materials: readonly Material[]): DataTexture {
  const layers = new Map(usedTiles(materials).map((tile, layer) => [tile, layer]));
  const [width, height] = [MATERIALS_PER_ROW * MATERIAL_TEXELS, Math.ceil(materials.length / MATERIALS_PER_ROW)];
  const texels = new Float32Array(4 * width * height);
  materials.forEach(({ color, kind, opacity, emissive, tiles }, id) => {
    const sides = SIDES.flatMap((_, side) => {
      const layer = layers.get(tiles?.[side] ?? -1) ?? -1;
      // A little shading keeps the form of a glowing block readable.
      const glow = (emissive / MAX_LIGHT) * SIDE_SHADES[side] ** 0.4;
      return [layer, glow, Number(kind === 'cutout'), SIDE_SHADES[side]];
    });
    const { r, g, b } = new Color(color);
    texels.set([r, g, b, kind === 'translucent' ? opacity : 1, ...sides], 4 * MATERIAL_TEXELS * id);
  });
  const palette = new DataTexture(texels, width, height, RGBAFormat, FloatType);
  palette.needsUpdate = true;
  return palette;
}
