import type { Material } from '../voxels/materials.js';

const toLinear = (srgb: number): number => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4);

/** Returns the linear red, green and blue of an sRGB colour. */
export const linearColor = (color: number): number[] =>
  [16, 8, 0].map((shift) => toLinear(((color >> shift) & 255) / 255));

/** A face stores the square root of each linear channel, which is as even as sRGB and quicker for a shader to undo. */
export const faceColor = (color: number): number =>
  linearColor(color).reduceRight((bits, channel) => (bits << 8) | Math.round(255 * Math.sqrt(channel)), 0);

/** Flipping these bits of a face's colour changes each channel by at most 3 in 255. */
const NUDGES = Array.from({ length: 64 }, (_, bits) => (bits & 3) | (((bits >> 2) & 3) << 8) | ((bits >> 4) << 16));

/**
 * Groups the materials that differ only in colour, so that their faces merge. Such a group is a look, and is named by
 * the id of its first material. A face must still tell its material, so equal colours in one look are nudged apart.
 */
export class Looks {
  /** These two are indexed by material. */
  readonly looks: Uint16Array;
  readonly colors: Int32Array;

  constructor(materials: readonly Material[]) {
    const open = new Map<string, { look: number; taken: Set<number> }>();
    this.colors = Int32Array.from(materials, ({ color }) => faceColor(color));
    this.looks = Uint16Array.from(materials, ({ kind, opacity, emissive, tiles, fluid }, id) => {
      const traits = [kind, opacity, emissive, tiles, fluid === id].join();
      let group = open.get(traits);
      const nudge = NUDGES.find((bits) => group && !group.taken.has(this.colors[id] ^ bits));
      if (!group || nudge === undefined) open.set(traits, (group = { look: id, taken: new Set() }));
      group.taken.add((this.colors[id] ^= nudge ?? 0));
      return group.look;
    });
  }

  /** Returns the material of a face, from the look of its quad and the last of its words. */
  materialOf(look: number, colorWord: number): number {
    return this.colors.findIndex((color, id) => color === (colorWord & 0xffffff) && this.looks[id] === look);
  }
}
