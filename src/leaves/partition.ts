import { AXES, type Box, boxSize, boxVolume, boxesOverlap, intersectBox, splitBox } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { CELL, LeafTree } from './leaf-tree.js';
import { Profile } from './profile.js';
import type { Quality } from './quality.js';

export interface PartitionOptions {
  /** Boxes within the grid's inner box that become leaves 0, 1, 2… exactly as given. */
  authored?: readonly (Box & { name: string })[];
  quality?: Quality;
  /** Makes the automatic leaves this many times heavier. */
  coarseness?: number;
}

/** A box weighs its faces, which cost when it is seen, plus some of its open volume, from where it sees. */
interface LeafWeights {
  /** A heavier box is always cut. */
  most: number;
  /** A heavier box is cut while it is long for how far one sees in it: its ends then see different things. */
  long: number;
  /** A heavier box is cut at a doorway. */
  doorway: number;
}

export const LEAF_WEIGHTS: Record<Quality, LeafWeights> = {
  draft: { most: 2400, long: 600, doorway: 80 },
  normal: { most: 500, long: 90, doorway: 24 },
  fine: { most: 300, long: 30, doorway: 8 },
};

export const T = {
  vol: 0.35,
  cap: 12,
  door: 0.3,
  paths: 1.8,
};

/** The most faces of the level's hull in one outside leaf. */
const MAX_OUTSIDE_FACES = 16_384;

interface Cut {
  axis: number;
  plane: number;
  score: number;
}

type Authored = Box & { name: string; leaf: number };

/** Tiles space with leaves that follow the rooms, by cutting where little open area crosses the plane. */
export function partition(
  grid: OpacityGrid,
  { authored = [], quality = 'normal', coarseness = 1 }: PartitionOptions = {},
): LeafTree {
  const builder = new TreeBuilder(grid, LEAF_WEIGHTS[quality], coarseness, authored.length);
  return builder.build(authored.map(({ name, min, max }, leaf) => ({ name, min, max, leaf })));
}

class TreeBuilder {
  private readonly inner: Box;
  private readonly weights: LeafWeights;
  private readonly coarseness: number;
  private readonly profiles: Profile[];
  private readonly nodes: number[] = [];
  private readonly outsideCells: number[] = [];
  private leafCount: number;

  constructor(grid: OpacityGrid, weights: LeafWeights, coarseness: number, authoredCount: number) {
    this.inner = grid.inner;
    this.weights = weights;
    this.coarseness = coarseness;
    this.profiles = AXES.map((axis) => new Profile(grid, axis));
    this.leafCount = authoredCount;
  }

  build(authored: Authored[]): LeafTree {
    this.peel(0, authored);
    for (const cell of this.outsideCells) this.nodes[cell + 1] = this.leafCount++;
    return new LeafTree({ inner: this.inner, nodes: Int32Array.from(this.nodes) });
  }

  /** Cuts the outside away from `inner`, one side at a time. */
  private peel(side: number, authored: Authored[]): void {
    if (side === 6) return this.addInside(this.inner, authored);
    const { inner } = this;
    const axis = side >> 1;
    const rest = (): void => this.peel(side + 1, authored);
    const outside = (hull: Box) => (): void => this.addOutside(hull, axis);
    if (side & 1) this.addNode(axis, inner.max[axis], rest, outside(splitBox(inner, axis, inner.max[axis] - 1)[1]));
    else this.addNode(axis, inner.min[axis], outside(splitBox(inner, axis, inner.min[axis] + 1)[0]), rest);
  }

  /** Adds the outside leaves in front of `hull`, a layer of voxels just within `inner`. */
  private addOutside(hull: Box, normal: number): void {
    const area = boxVolume(hull);
    if (area <= MAX_OUTSIDE_FACES || area - this.profiles[normal].measure(hull).volume <= MAX_OUTSIDE_FACES) {
      this.outsideCells.push(this.nodes.length);
      this.nodes.push(CELL, 0);
      return;
    }
    const edges = boxSize(hull);
    const axis = edges.indexOf(Math.max(...edges));
    const plane = hull.min[axis] + (edges[axis] >> 1);
    const [low, high] = splitBox(hull, axis, plane);
    this.addNode(
      axis,
      plane,
      () => this.addOutside(low, normal),
      () => this.addOutside(high, normal),
    );
  }

  private addInside(box: Box, candidates: Authored[]): void {
    const authored = candidates.filter((other) => boxesOverlap(box, other));
    const owner = authored.find((other) => boxVolume(intersectBox(box, other)) === boxVolume(box));
    if (owner && authored.length > 1) {
      const other = authored[owner === authored[0] ? 1 : 0];
      throw new VoxleafError('input', `the leaves "${owner.name}" and "${other.name}" overlap`);
    }
    const cut = owner ? undefined : (this.naturalCut(box, authored) ?? this.authoredCut(box, authored));
    if (!cut) {
      this.nodes.push(CELL, owner?.leaf ?? this.leafCount++);
      return;
    }
    const [low, high] = splitBox(box, cut.axis, cut.plane);
    this.addNode(
      cut.axis,
      cut.plane,
      () => this.addInside(low, authored),
      () => this.addInside(high, authored),
    );
  }

  private addNode(axis: number, plane: number, addLow: () => void, addHigh: () => void): void {
    const at = this.nodes.length;
    this.nodes.push(axis, plane);
    addLow();
    this.nodes[at] |= (this.nodes.length / 2) << 2;
    addHigh();
  }

  /** The best cut that leaves the authored boxes whole, if the box is worth cutting. */
  private naturalCut(box: Box, authored: Authored[]): Cut | undefined {
    const { profiles, weights } = this;
    let faces = 0;
    for (const profile of profiles) faces += profile.measure(box).faces;
    const { volume } = profiles[0];
    const weight = (faces + Math.min(T.vol * volume, T.cap * faces)) / this.coarseness;
    if (weight <= weights.doorway) return undefined;
    const best: Cut = { axis: 0, plane: 0, score: Infinity };
    for (const axis of AXES) improveCut(best, box, axis, profiles[axis], volume, authored);
    if (best.score === Infinity) return undefined;
    if (weight > weights.most || best.score < T.door) return best;
    // The mean chord of a space is four times its volume over its surface.
    const length = Math.max(profiles[0].openLength, profiles[1].openLength, profiles[2].openLength);
    return weight > weights.long && length > (T.paths * 4 * volume) / faces ? best : undefined;
  }

  /** A side of an authored box: the one that slices the fewest others, then the nearest to the middle. */
  private authoredCut(box: Box, authored: Authored[]): Cut | undefined {
    let best: Cut | undefined;
    for (const axis of AXES)
      for (const plane of new Set(authored.flatMap(({ min, max }) => [min[axis], max[axis]]))) {
        if (plane <= box.min[axis] || plane >= box.max[axis]) continue;
        const offCentre = Math.abs((plane - box.min[axis]) / (box.max[axis] - box.min[axis]) - 0.5);
        const score = slicedCount(authored, axis, plane) + offCentre;
        if (!best || score < best.score) best = { axis, plane, score };
      }
    return best;
  }
}

function slicedCount(boxes: Box[], axis: number, plane: number): number {
  let count = 0;
  for (const { min, max } of boxes) if (min[axis] < plane && plane < max[axis]) count++;
  return count;
}

/**
 * Scores each plane by the open area that crosses it over the size of the smaller side: area / volume^(2/3), which
 * does not depend on the level's scale. It is kept cubed, since roots are not the same on every platform.
 */
function improveCut(best: Cut, box: Box, axis: number, profile: Profile, volume: number, authored: Authored[]): void {
  let below = 0;
  for (let slab = 1; slab < profile.length; slab++) {
    below += profile.open[slab - 1];
    const area = profile.through[slab] + 1;
    const side = (2 * below * (volume - below)) / volume;
    if (!(side > 0)) continue;
    const score = (area * area * area) / (side * side);
    const plane = box.min[axis] + slab;
    if (score >= best.score || slicedCount(authored, axis, plane) > 0) continue;
    best.axis = axis;
    best.plane = plane;
    best.score = score;
  }
}
