import type { Material } from '../voxels/materials.js';

const toLinear = (srgb: number): number => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4);

/** Returns the linear red, green and blue of an sRGB colour. */
export const linearColor = (color: number): number[] =>
  [16, 8, 0].map((shift) => toLinear(((color >> shift) & 255) / 255));

/** A face stores the square root of each linear channel, which is as even as sRGB and quicker for a shader to undo. */
const faceColor = ({ color }: Material): number =>
  linearColor(color).reduceRight((bits, channel) => (bits << 8) | Math.round(255 * Math.sqrt(channel)), 0);

/**
 * Groups the materials that differ only in colour, so that their faces merge. Such a group is a look, and is named by
 * the id of its first material. No two materials of one look have the same colour, so a face still tells its material.
 */
export class Looks {
  /** These two are indexed by material. */
  readonly looks: Uint16Array;
  readonly colors: Int32Array;

  constructor(materials: readonly Material[]) {
    const firstOfLook = new Map<string, number>();
    const repeats = new Map<string, number>();
    this.colors = Int32Array.from(materials, faceColor);
    this.looks = Uint16Array.from(materials, ({ kind, opacity, emissive, tiles }, id) => {
      const traits = [kind, opacity, emissive, tiles].join();
      const repeat = repeats.get(`${traits} ${this.colors[id]}`) ?? 0;
      repeats.set(`${traits} ${this.colors[id]}`, repeat + 1);
      const key = `${traits} ${repeat}`;
      if (!firstOfLook.has(key)) firstOfLook.set(key, id);
      return firstOfLook.get(key)!;
    });
  }

  /** Returns the material of a face, from the look of its quad and the last of its words. */
  materialOf(look: number, colorWord: number): number {
    return this.colors.findIndex((color, id) => color === (colorWord & 0xffffff) && this.looks[id] === look);
  }
}
