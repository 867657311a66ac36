import type { Vec3 } from '../../voxels/box.js';
import { COMPASS } from '../minecraft/block-shapes.js';
import type { BlockState } from '../minecraft/block-state.js';
import { type Element, type Part, placeElement } from './faces.js';

// The game draws chests in code, so no pack has a model of one. This follows the layout of their textures since 1.15.

const TEXTURES: Partial<Record<string, string>> = { chest: 'normal', trapped_chest: 'trapped', ender_chest: 'ender' };

/** A box whose six faces lie unfolded, and upside down, from row `top` of the texture on. A lid may cover all but `shown` of its height. */
function unfolded(from: Vec3, [width, height, depth]: Vec3, top: number, texture: string, shown = height): Element {
  // Each face takes a crop of the texture, which would otherwise make every tile of the level four times as wide.
  const face = (...uv: number[]): Element['faces']['up'] => {
    const corner = [Math.min(uv[0], uv[2]), Math.min(uv[1], uv[3])];
    return { texture: `${texture}#${corner.join()}`, uv: uv.map((at, index) => at - corner[index & 1]) };
  };
  const side = (left: number, length: number): Element['faces']['up'] =>
    face(left + length, top + depth + shown, left, top + depth);
  return {
    from,
    to: [from[0] + width, from[1] + shown, from[2] + depth],
    faces: {
      down: face(depth, top, depth + width, top + depth),
      up: face(depth + width, top + depth, depth + 2 * width, top),
      west: side(0, depth),
      north: side(depth, width),
      east: side(depth + width, depth),
      south: side(2 * depth + width, width),
    },
  };
}

/** Returns the parts of a chest, or none for any other block. */
export function chestModel({ name, properties: { type, facing = 'north' } }: BlockState): Part[] {
  if (!TEXTURES[name]) return [];
  const isHalf = type === 'left' || type === 'right';
  const texture = `entity/chest/${TEXTURES[name]}${isHalf ? `_${type}` : ''}`;
  const [left, width] = [type === 'left' ? 0 : 1, isHalf ? 15 : 14];
  return [
    unfolded([left, 9, 1], [width, 5, 14], 0, texture),
    unfolded([left, 0, 1], [width, 10, 14], 19, texture, 9),
    unfolded([isHalf ? 15 * left : 7, 7, 15], [isHalf ? 1 : 2, 4, 1], 0, texture),
  ].map((element) => placeElement(element, { y: 90 * COMPASS.indexOf(facing as 'north') + 180 }));
}
