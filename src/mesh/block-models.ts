import { type Vec3, vec3 } from '../voxels/box.js';
import type { Material, ModelQuad } from '../voxels/materials.js';
import { faceColor } from './looks.js';

/** A quad of a block model has this in place of a side, and its index in `BlockModels.quads` in place of a look. */
export const MODEL_SIDE = 6;

/** What a shader must know about the quads that it draws alike. */
export interface Surface extends Pick<Material, 'kind' | 'opacity' | 'emissive'> {
  tile: number;
}

export interface ListedQuad extends ModelQuad {
  material: number;
  /** Its index in `BlockModels.surfaces`. */
  surface: number;
  /** The unit normal that it is lit by. */
  normal: Vec3;
  faceColor: number;
}

/** Numbers the quads of every material's model. The mesher and the renderer each make one, and get the same numbers. */
export class BlockModels {
  readonly quads: ListedQuad[] = [];
  readonly surfaces: Surface[] = [];
  /** The index of each material's first quad. Its last is before the next material's first. */
  readonly firsts = [0];

  constructor(materials: readonly Material[]) {
    const known = new Map<string, number>();
    materials.forEach(({ model = [], kind, opacity, emissive, color }, material) => {
      for (const quad of model) {
        const surface = { tile: quad.tile ?? -1, kind, opacity, emissive: quad.color === undefined ? emissive : 0 };
        const key = Object.values(surface).join();
        if (!known.has(key)) known.set(key, this.surfaces.push(surface) - 1);
        const normal: Vec3 = quad.litFromAbove ? [0, 1, 0] : normalOf(quad);
        this.quads.push({
          ...quad,
          material,
          surface: known.get(key)!,
          normal,
          faceColor: faceColor(quad.color ?? color),
        });
      }
      this.firsts.push(this.quads.length);
    });
  }
}

/** The cross product of the diagonals, which also holds for a quad that tapers to a point. */
export function normalOf({ corners }: Pick<ModelQuad, 'corners'>): Vec3 {
  const [a, b] = [
    vec3((axis) => corners[9 + axis] - corners[axis]),
    vec3((axis) => corners[6 + axis] - corners[3 + axis]),
  ];
  const cross = vec3((axis) => a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3]);
  return vec3((axis) => cross[axis] / Math.hypot(...cross));
}
