import { AIR, type Material, SIDES } from '../voxels/materials.js';
import type { Patch, Patches } from './patches.js';
import { Kind, cellAt, grid, stepTo } from './piece-grid.js';

const { OCCLUDER } = Kind;
const { voxels, kinds, details } = grid;

/** The details of a piece that show a face on one side, in the order of the cells. */
export class Exposure {
  readonly points: number[] = [];
  readonly patches: Patch[][] = [];
  count = 0;

  add(point: number, patches: Patch[]): void {
    if (patches.length === 0) return;
    this.points[this.count] = point;
    this.patches[this.count++] = patches;
  }
}

/** Finds what the details of the piece in the grid show on each side. */
export class ExposedDetails {
  readonly opaque = SIDES.map(() => new Exposure());
  readonly translucent = SIDES.map(() => new Exposure());
  readonly fluid = SIDES.map(() => new Exposure());
  /** The points of the voxels that have a model. */
  readonly modelled: number[] = [];
  /** For each material, the fluid in its voxel or 0. An override that makes water opaque, or shapes it, leaves none. */
  readonly fluids: Uint16Array;

  constructor(
    private readonly materials: readonly Material[],
    private readonly patches: Patches,
  ) {
    this.fluids = Uint16Array.from(materials, ({ fluid = AIR }) =>
      materials[fluid]?.kind === 'translucent' && !materials[fluid].shape ? fluid : AIR,
    );
  }

  find(): void {
    const { fluids, patches } = this;
    for (let side = 0; side < SIDES.length; side++)
      this.opaque[side].count = this.translucent[side].count = this.fluid[side].count = 0;
    this.modelled.length = 0;
    for (let index = 0; index < grid.detailCount; index++) {
      const point = details[index];
      const cell = cellAt(point);
      const material = voxels[cell];
      const { kind, shape, model } = this.materials[material];
      const exposures = kind === 'translucent' ? this.translucent : this.opaque;
      const fluid = fluids[material];
      if (model) this.modelled.push(point);
      for (let side = 0; side < 6; side++) {
        const next = cell + stepTo(side);
        const neighbour = voxels[next];
        // Most details are deep in water or foliage.
        if (shape === undefined && (neighbour === material || kinds[next] === OCCLUDER)) continue;
        if (fluid !== AIR && fluids[neighbour] === AIR)
          this.fluid[side].add(point, patches.exposed(material, side, neighbour, true));
        if (fluid !== material && !model) exposures[side].add(point, patches.exposed(material, side, neighbour));
      }
    }
  }
}
