import { type Material, SIDES } from '../voxels/materials.js';
import type { Patch, Patches } from './patches.js';
import { Kind, cellAt, grid, stepTo } from './piece-grid.js';

const { OCCLUDER } = Kind;
const { voxels, kinds, details } = grid;

/** The details of a piece that show a face on one side, in the order of the cells. */
export class Exposure {
  readonly points: number[] = [];
  readonly patches: Patch[][] = [];
  count = 0;
}

/** Finds what the details of the piece in the grid show on each side. */
export class ExposedDetails {
  readonly opaque = SIDES.map(() => new Exposure());
  readonly translucent = SIDES.map(() => new Exposure());
  private readonly materials: readonly Material[];
  private readonly patches: Patches;

  constructor(materials: readonly Material[], patches: Patches) {
    this.materials = materials;
    this.patches = patches;
  }

  find(): void {
    for (let side = 0; side < SIDES.length; side++) this.opaque[side].count = this.translucent[side].count = 0;
    for (let index = 0; index < grid.detailCount; index++) {
      const cell = cellAt(details[index]);
      const material = voxels[cell];
      const { kind, shape } = this.materials[material];
      const exposures = kind === 'translucent' ? this.translucent : this.opaque;
      for (let side = 0; side < 6; side++) {
        const next = cell + stepTo(side);
        const neighbour = voxels[next];
        // Most details are deep in water or foliage.
        if (shape === undefined && (neighbour === material || kinds[next] === OCCLUDER)) continue;
        const patches = this.patches.exposed(material, side, neighbour);
        if (patches.length === 0) continue;
        const exposure = exposures[side];
        exposure.points[exposure.count] = details[index];
        exposure.patches[exposure.count++] = patches;
      }
    }
  }
}
