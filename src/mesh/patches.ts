import { type Material, type ShapeBox, SHAPE_UNITS, occludes } from '../voxels/materials.js';
import { uAxis, vAxis } from './points.js';

/** A rectangle of one voxel's surface, in sixteenths from its low corner. `depth` is along the normal's axis. */
export interface Patch {
  /** Its index in `Patches.all`. */
  id: number;
  depth: number;
  u0: number;
  v0: number;
  u1: number;
  v1: number;
}

type Rectangle = Omit<Patch, 'id'>;

const CUBE: ShapeBox[] = [[0, 0, 0, SHAPE_UNITS, SHAPE_UNITS, SHAPE_UNITS]];

const boxesOf = ({ shape = CUBE }: Material): ShapeBox[] =>
  shape.filter(([x0, y0, z0, x1, y1, z1]) => x0 < x1 && y0 < y1 && z0 < z1);

/** The depth at which a patch lies in the wall between its voxel and the one that it faces. */
export const flushDepth = (side: number): number => (side & 1 ? SHAPE_UNITS : 0);

/** Whether a material has holes. A cut-out with no texture has none. */
export const hasHoles = ({ kind, tiles, model }: Material): boolean =>
  kind === 'cutout' && (!!model || !!tiles?.some((tile) => tile >= 0));

/** Whether the surface of `material` goes where `neighbour` touches it. */
function hides(neighbour: Material, material: Material): boolean {
  if (neighbour.kind === 'air' || neighbour.model) return false;
  if (neighbour.kind !== 'translucent' && !hasHoles(neighbour)) return true;
  const look = ({ kind, color, opacity, tiles }: Material): string => [kind, color, opacity, tiles].join();
  return look(neighbour) === look(material);
}

/** The exposed surface of each material that is not an occluder, worked out on first use. */
export class Patches {
  /** The first two are the whole low and high walls of a voxel. */
  readonly all: Patch[] = [];
  private readonly materials: readonly Material[];
  private readonly occluders: boolean[];
  /** This is indexed by `12 * material + side`, plus 6 for a fluid, and then by the neighbour's material. */
  private readonly known: (Map<number, Patch[]> | undefined)[];
  /** Equal patches share an id, by which the merger compares them. */
  private readonly unique = new Map<string, Patch>();

  constructor(materials: readonly Material[]) {
    this.materials = materials;
    this.occluders = materials.map(occludes);
    this.known = Array.from({ length: 12 * materials.length });
    for (const depth of [0, SHAPE_UNITS]) this.intern({ depth, u0: 0, v0: 0, u1: SHAPE_UNITS, v1: SHAPE_UNITS });
  }

  /** What a voxel's shape, or else its fluid, shows on one side, given the material in the voxel on that side. */
  exposed(material: number, side: number, neighbour: number, ofFluid = false): Patch[] {
    const byNeighbour = (this.known[12 * material + side + (ofFluid ? 6 : 0)] ??= new Map());
    let patches = byNeighbour.get(neighbour);
    if (!patches) {
      const [own, other] = [this.materials[material], this.materials[neighbour]];
      const shown = ofFluid ? this.materials[own.fluid!] : own;
      const cover = this.occluders[neighbour] || hides(other, shown) ? boxesOf(other) : [];
      // Where a solid shape reaches the wall of its voxel, the fluid around it has no face.
      if (shown !== own && own.solid) cover.push(...boxesOf(own).map((box) => mirrored(box, side >> 1)));
      patches = surfaceOf(boxesOf(shown), side, cover).map((patch) => this.intern(patch));
      byNeighbour.set(neighbour, patches);
    }
    return patches;
  }

  private intern(rectangle: Rectangle): Patch {
    const key = Object.values(rectangle).join();
    const patch = this.unique.get(key) ?? { id: this.all.length, ...rectangle };
    this.unique.set(key, (this.all[patch.id] = patch));
    return patch;
  }
}

const mirrored = (box: ShapeBox, axis: number): ShapeBox =>
  box.with(axis, SHAPE_UNITS - box[axis + 3]).with(axis + 3, SHAPE_UNITS - box[axis]) as ShapeBox;

/** The surface of a union of boxes that faces one side, less what the boxes of the next voxel lie against. */
function surfaceOf(boxes: ShapeBox[], side: number, cover: ShapeBox[]): Rectangle[] {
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
function rectanglesOf(rows: Uint16Array, depth: number): Rectangle[] {
  const patches: Rectangle[] = [];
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
