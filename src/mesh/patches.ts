import { type Material, type ShapeBox, SHAPE_UNITS, occludes } from '../voxels/materials.js';
import { uAxis, vAxis } from './points.js';

/** A rectangle of one voxel's surface, in sixteenths from its low corner. `depth` is along the normal's axis. */
export interface Patch {
  depth: number;
  u0: number;
  v0: number;
  u1: number;
  v1: number;
}

const CUBE: ShapeBox[] = [[0, 0, 0, SHAPE_UNITS, SHAPE_UNITS, SHAPE_UNITS]];

const boxesOf = ({ shape = CUBE }: Material): ShapeBox[] =>
  shape.filter(([x0, y0, z0, x1, y1, z1]) => x0 < x1 && y0 < y1 && z0 < z1);

/** The depth at which a patch lies in the wall between its voxel and the one that it faces. */
export const flushDepth = (side: number): number => (side & 1 ? SHAPE_UNITS : 0);

/** Whether a material has holes. A cut-out with no texture has none. */
export const hasHoles = ({ kind, tiles }: Material): boolean => kind === 'cutout' && !!tiles?.some((tile) => tile >= 0);

/** Whether the surface of `material` goes where `neighbour` touches it. */
function hides(neighbour: Material, material: Material): boolean {
  if (neighbour.kind === 'air') return false;
  if (neighbour.kind !== 'translucent' && !hasHoles(neighbour)) return true;
  const look = ({ kind, color, opacity, tiles }: Material): string => [kind, color, opacity, tiles].join();
  return look(neighbour) === look(material);
}

/** The exposed surface of each material that is not an occluder, worked out on first use. */
export class Patches {
  /** At `3 * material + axis`: bit `i` is set where the shape has a corner `i` sixteenths along that axis. */
  readonly cuts: Uint16Array;
  private readonly materials: readonly Material[];
  private readonly occluders: boolean[];
  /** At `6 * material + side`, then by neighbour. */
  private readonly known: (Map<number, Patch[]> | undefined)[];
  /** Equal patches are one object, so that the merger compares them by identity. */
  private readonly unique = new Map<string, Patch>();

  constructor(materials: readonly Material[]) {
    this.materials = materials;
    this.occluders = materials.map(occludes);
    this.known = Array.from({ length: 6 * materials.length });
    this.cuts = new Uint16Array(3 * materials.length);
    materials.forEach((material, id) => {
      for (const box of boxesOf(material)) box.forEach((at, index) => (this.cuts[3 * id + (index % 3)] |= 1 << at));
    });
  }

  /** What faces this side of a voxel, given the material in the voxel next to it on that side. */
  exposed(material: number, side: number, neighbour: number): Patch[] {
    const byNeighbour = (this.known[6 * material + side] ??= new Map());
    let patches = byNeighbour.get(neighbour);
    if (!patches) {
      const [own, other] = [this.materials[material], this.materials[neighbour]];
      const cover = this.occluders[neighbour] || hides(other, own) ? boxesOf(other) : [];
      patches = surfaceOf(boxesOf(own), side, cover).map((patch) => this.intern(patch));
      byNeighbour.set(neighbour, patches);
    }
    return patches;
  }

  private intern(patch: Patch): Patch {
    const key = Object.values(patch).join();
    const first = this.unique.get(key) ?? patch;
    this.unique.set(key, first);
    return first;
  }
}

/** The surface of a union of boxes that faces one side, less what the boxes of the next voxel lie against. */
function surfaceOf(boxes: ShapeBox[], side: number, cover: ShapeBox[]): Patch[] {
  const axis = side >> 1;
  const [front, back] = side & 1 ? [axis + 3, axis] : [axis, axis + 3];
  const beyond = side & 1 ? 0.5 : -0.5;
  return [...new Set(boxes.map((box) => box[front]))].flatMap((depth) => {
    const inFront =
      depth === flushDepth(side)
        ? cover.filter((box) => box[back] === SHAPE_UNITS - depth)
        : boxes.filter((box) => box[axis] < depth + beyond && depth + beyond < box[axis + 3]);
    const hidden = footprint(inFront, axis);
    const faces = boxes.filter((box) => box[front] === depth);
    const rows = footprint(faces, axis).map((row, v) => row & ~hidden[v]);
    return rectanglesOf(rows, depth);
  });
}

/** For each v, a bit for each u that a box covers. */
function footprint(boxes: ShapeBox[], axis: number): Uint16Array {
  const [u, v] = [uAxis(axis), vAxis(axis)];
  const rows = new Uint16Array(SHAPE_UNITS);
  for (const box of boxes) for (let at = box[v]; at < box[v + 3]; at++) rows[at] |= (1 << box[u + 3]) - (1 << box[u]);
  return rows;
}

/** Takes the bits of `rows` apart into rectangles. */
function rectanglesOf(rows: Uint16Array, depth: number): Patch[] {
  const patches: Patch[] = [];
  for (let v0 = 0; v0 < SHAPE_UNITS; v0++)
    while (rows[v0] !== 0) {
      const lowest = rows[v0] & -rows[v0];
      const run = rows[v0] & ~(rows[v0] + lowest);
      let v1 = v0;
      while (v1 < SHAPE_UNITS && (rows[v1] & run) === run) rows[v1++] &= ~run;
      patches.push({ depth, u0: 31 - Math.clz32(lowest), v0, u1: 32 - Math.clz32(run), v1 });
    }
  return patches;
}
