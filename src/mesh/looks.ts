import type { Material } from '../voxels/materials.js';

const toLinear = (srgb: number): number => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4);

/** Returns the linear red, green and blue of an sRGB colour. */
export const linearColor = (color: number): number[] =>
  [16, 8, 0].map((shift) => toLinear(((color >> shift) & 255) / 255));

/** A texel stores the square root of each linear channel, which is as even as sRGB and quicker for a shader to undo. */
export const faceColor = (color: number): number =>
  linearColor(color).reduceRight((bits, channel) => (bits << 8) | Math.round(255 * Math.sqrt(channel)), 0);

/**
 * Groups the materials that differ only in colour, so that their faces merge. Such a group is a look, and is named by
 * the id of its first material. Returns the look of each material.
 */
export function looksOf(materials: readonly Material[]): Uint16Array {
  const firsts = new Map<string, number>();
  return Uint16Array.from(materials, ({ kind, opacity, emissive, tiles, fluid }, id) => {
    const traits = [kind, opacity, emissive, tiles, fluid === id].join();
    if (!firsts.has(traits)) firsts.set(traits, id);
    return firsts.get(traits)!;
  });
}
