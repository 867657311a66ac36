import type { LeafTree } from '../leaves/leaf-tree.js';
import type { Level } from '../level/level.js';
import { AXES, type Box, type Vec3, growBox } from '../voxels/box.js';
import type { Cell } from './cell.js';
import type { Cells } from './cells.js';
import type { DoorTest, LeafGraph } from './leaf-graph.js';
import { distanceToBox, distanceToLeaf } from './nearest.js';
import type { TileTree } from './tile-tree.js';
import type { VisibleLeaves } from './visible-leaves.js';

/** The PVS of the outside holds every room with a window. Until an eye is outside, only those this near count. */
const OUTSIDE_RANGE = 128;

/** Nor do those that lie this far below the eye, such as the caves that the edge of a Minecraft world cuts open. */
const OUTSIDE_DEPTH = 16;

/** Each voxel that an eye must move before it can see a cell makes the cell count as this many voxels farther. */
const DETOUR_WEIGHT = 16;

/** A shut door counts as open within this share of an eye's reach, so that it opens with no wait. */
const DOOR_REACH_SHARE = 0.5;

/** Detail that is only just needed counts as this many voxels away. */
const DETAIL_DISTANCE = 256;

const LEAVES_A_STEP = 256;

/** A place to prefetch around. */
export interface PrefetchOrigin {
  eye: Vec3;
  /** How far the eye may move before the next plan has loaded. */
  reach: number;
  /** How far it sees. */
  range: number;
  /** Cells that lie wholly above this height are left out. */
  maxHeight: number;
  /** Given for an orthographic view, which starts on its whole near plane and sees only what lies ahead. */
  orthographic?: VisibleLeaves;
}

/** A leaf that an eye can reach, whose PVS is therefore wanted. */
interface Source {
  leaf: number;
  /** How far the eye must move to get there. */
  detour: number;
}

/** The cells that eyes may soon see, whichever way they move and turn, and whichever door beside them opens. */
export class WorkingSet {
  /** Maps each cell to its distance from the nearest eye, with the penalty for a detour. */
  readonly distances = new Map<Cell, number>();
  /** The cells that are in the PVS of a leaf with an eye in it. */
  readonly turning = new Set<Cell>();
  /** The leaves whose sets are needed but not loaded. Until they are, this lacks cells. */
  readonly lacking = new Set<number>();

  constructor(
    private readonly level: Level,
    private readonly cells: Cells,
    private readonly tiles: TileTree,
    private readonly graph: LeafGraph,
    private readonly isOpen: DoorTest,
  ) {}

  /** Adds the cells of every loaded PVS within an eye's reach. It yields often, so that frames can share the work. */
  *add(origin: PrefetchOrigin): Generator<void> {
    const { tree } = this.level;
    const isListed = new Uint8Array(tree.count);
    const doorRange = origin.orthographic ? -1 : DOOR_REACH_SHARE * origin.reach;
    const mayOpen: DoorTest = (door) => distanceToBox(origin.eye, door) < doorRange || this.isOpen(door);
    const sources = this.sourcesOf(origin, mayOpen);
    const unblocked = this.graph.unblocked(
      sources.map(({ leaf }) => leaf),
      mayOpen,
      this.lacking,
    );
    for (const { leaf, detour } of sources) {
      const isCutShort = leaf === tree.firstOutside && !origin.orthographic && !isOutside(tree, origin.eye);
      const range = origin.reach + Math.min(origin.range, isCutShort ? OUTSIDE_RANGE : Infinity);
      const pvs = this.level.peekRow(leaf) ?? [];
      for (let at = 0; at < pvs.length; at++) {
        // Sources come by rising detour, so the first to list a leaf gives its lowest distance.
        const isNew = isListed[pvs[at]] === 0 && (unblocked?.has(pvs[at]) ?? true);
        const isTooDeep = isCutShort && tree.box(pvs[at]).max[1] < origin.eye[1] - OUTSIDE_DEPTH;
        if (isNew && !isTooDeep && this.addLeaf(pvs[at], origin, range, detour) && !isCutShort) isListed[pvs[at]] = 1;
        if (at % LEAVES_A_STEP === 0) yield;
      }
    }
  }

  /** Adds the tiles and cells that give the cameras their full detail. The larger an error, the nearer its cure counts. */
  addDetail(reach: number): void {
    const { tiles } = this;
    for (const [cell, error] of tiles.partsFor(tiles.views, reach)) {
      this.distances.set(cell, DETAIL_DISTANCE / error);
      if (!cell.isResident) this.turning.add(cell);
    }
  }

  nearestFirst(cells: Iterable<Cell> = this.distances.keys()): Cell[] {
    return [...cells].sort((a, b) => this.distances.get(a)! - this.distances.get(b)!);
  }

  /** Returns the nearest cells that fit in a budget. A cell that has never been resident counts as empty. */
  within(budget: number): Cell[] {
    const all = [...this.distances.keys()];
    if (all.reduce((sum, { bytes }) => sum + bytes, 0) <= budget) return all;
    let bytes = 0;
    return this.nearestFirst().filter((cell) => (bytes += cell.bytes) <= budget);
  }

  /** Returns the leaves that an eye can get to, by rising detour. */
  private sourcesOf({ eye, reach, orthographic }: PrefetchOrigin, mayOpen: DoorTest): Source[] {
    const { level, graph } = this;
    const near = orthographic?.sourceLeaves() ?? graph.near(eye, reach);
    for (const leaf of near) if (!graph.has(leaf)) this.lacking.add(leaf);
    if (orthographic) return near.map((leaf) => ({ leaf, detour: 0 }));
    const reachable = graph.reachable(eye, near, mayOpen);
    // Where the pack lists no neighbours, this keeps an eye in a sealed building from loading what the outside sees.
    const { firstOutside } = level.tree;
    const seesOut = (leaf: number): boolean =>
      leaf < firstOutside && (level.peekRow(leaf)?.at(-1) ?? 0) >= firstOutside;
    const getsOut = isOutside(level.tree, eye) || reachable.some(seesOut);
    return reachable
      .filter((leaf) => leaf < firstOutside || getsOut)
      .map((leaf) => ({ leaf, detour: detourTo(level.tree, eye, leaf) }))
      .sort((a, b) => a.detour - b.detour);
  }

  /** Returns whether the leaf is in range. */
  private addLeaf(leaf: number, origin: PrefetchOrigin, range: number, detour: number): boolean {
    const { tree } = this.level;
    const { eye, orthographic } = origin;
    if (orthographic ? !liesAhead(origin, tree.box(leaf)) : distanceToLeaf(eye, tree, leaf) > range) return false;
    for (const cell of this.cells.of(leaf)) {
      const { box } = cell;
      const distance = box ? distanceToBox(eye, box) : 0;
      if (box && !cell.isRoot) {
        if (this.tiles.holds(box)) continue;
        if (box.min[1] > origin.maxHeight || (orthographic ? !liesAhead(origin, box) : distance > range)) continue;
        if ((facingSides(origin, box) & this.cells.possibleSides(cell)) === 0) continue;
      }
      const weighted = Math.round(distance + DETOUR_WEIGHT * detour);
      if (weighted < (this.distances.get(cell) ?? Infinity)) this.distances.set(cell, weighted);
      if (detour === 0 && distance <= origin.range && !cell.isResident) this.turning.add(cell);
    }
    return true;
  }
}

/** Drops each origin that an earlier one covers, as the first face of a cube camera covers the other five. */
export function distinctOrigins(origins: PrefetchOrigin[]): PrefetchOrigin[] {
  return origins.filter(({ eye, orthographic, range }, at) => {
    const covers = (other: PrefetchOrigin): boolean =>
      !other.orthographic &&
      other.range > range - 1 &&
      AXES.every((axis) => Math.abs(eye[axis] - other.eye[axis]) < 0.5);
    return orthographic !== undefined || origins.findIndex(covers) === at;
  });
}

function detourTo(tree: LeafTree, eye: Vec3, leaf: number): number {
  if (leaf < tree.firstOutside) return distanceToLeaf(eye, tree, leaf);
  const { min, max } = tree.inner;
  return Math.max(0, Math.min(...AXES.flatMap((axis) => [eye[axis] - min[axis], max[axis] - eye[axis]])));
}

const isOutside = (tree: LeafTree, eye: Vec3): boolean => tree.leafAt(...eye) >= tree.firstOutside;

function liesAhead({ orthographic, reach }: PrefetchOrigin, box: Box): boolean {
  const { min, max } = growBox(box, reach);
  return orthographic?.views.some((view) => view.meetsBox(...min, ...max)) ?? true;
}

/** Bit `s` of the result is set if a face in the box, on side `s`, can face the eye from somewhere within its reach. */
function facingSides({ eye, reach, orthographic }: PrefetchOrigin, box: Box): number {
  if (orthographic) return orthographic.facingSides(box);
  let sides = 0;
  for (let axis = 0; axis < 3; axis++)
    sides |=
      (Number(eye[axis] - reach <= box.max[axis]) | (Number(eye[axis] + reach >= box.min[axis]) << 1)) << (2 * axis);
  return sides;
}
