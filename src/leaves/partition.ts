import { AXES, type Box, boxSize, boxVolume, boxesOverlap, intersectBox, splitBox } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { type CutRules, authoredCut, cutRules, naturalCut } from './cuts.js';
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

/** The most faces of the level's hull in one outside leaf. */
const MAX_OUTSIDE_FACES = 16_384;

type Authored = Box & { name: string; leaf: number };

/** Tiles space with leaves that follow the rooms, by cutting where little open area crosses the plane. */
export function partition(
  grid: OpacityGrid,
  { authored = [], quality = 'normal', coarseness = 1 }: PartitionOptions = {},
): LeafTree {
  const builder = new TreeBuilder(grid, cutRules(quality, coarseness), authored.length);
  return builder.build(authored.map(({ name, min, max }, leaf) => ({ name, min, max, leaf })));
}

class TreeBuilder {
  private readonly inner: Box;
  private readonly rules: CutRules;
  private readonly profiles: Profile[];
  private readonly nodes: number[] = [];
  private readonly outsideCells: number[] = [];
  private leafCount: number;

  constructor(grid: OpacityGrid, rules: CutRules, authoredCount: number) {
    this.inner = grid.inner;
    this.rules = rules;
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
    const cut = owner
      ? undefined
      : (naturalCut(box, this.profiles, this.rules, authored) ?? authoredCut(box, authored));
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
}
