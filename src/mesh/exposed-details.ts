import { type Material, SIDES } from '../voxels/materials.js';
import type { Patch, Patches } from './patches.js';
import { OCCLUDER, type PieceGrid } from './piece-grid.js';

/** The details of a piece that show a face on one side, in the order of the cells. */
export class Exposure {
  readonly points: number[] = [];
  readonly patches: Patch[][] = [];
  count = 0;
}

/** Finds what the details of a piece show on each side. */
export class ExposedDetails {
  readonly opaque = SIDES.map(() => new Exposure());
  readonly translucent = SIDES.map(() => new Exposure());
  private readonly materials: readonly Material[];
  private readonly patches: Patches;

  constructor(materials: readonly Material[], patches: Patches) {
    this.materials = materials;
    this.patches = patches;
  }

  find(grid: PieceGrid): void {
    for (let side = 0; side < SIDES.length; side++) this.opaque[side].count = this.translucent[side].count = 0;
    const { voxels, kinds, details, detailCount } = grid;
    for (let index = 0; index < detailCount; index++) {
      const cell = grid.cellAt(details[index]);
      const material = voxels[cell];
      const { kind, shape } = this.materials[material];
      const exposures = kind === 'translucent' ? this.translucent : this.opaque;
      for (let side = 0; side < 6; side++) {
        const neighbour = voxels[cell + grid.step(side)];
        // Most details are deep in water or foliage.
        if (shape === undefined && (neighbour === material || kinds[neighbour] === OCCLUDER)) continue;
        const patches = this.patches.exposed(material, side, neighbour);
        if (patches.length === 0) continue;
        const exposure = exposures[side];
        exposure.points[exposure.count] = details[index];
        exposure.patches[exposure.count++] = patches;
      }
    }
  }
}
