import type { Level } from '../../level/level.js';
import { AXES, type Box, type Vec3, growBox } from '../../voxels/box.js';
import type { Sight } from '../sight/sight.js';
import type { Cluster, Clusters } from './clusters.js';
import { distanceToBox, distanceToLeaf, nearestLeaves } from './nearest.js';

/** The most leaves around one eye whose rows are used. */
const MAX_NEAR_LEAVES = 128;

/** Outside, every window of a level is in the PVS. Until an eye is there, only those this near are prefetched. */
const OUTSIDE_RANGE = 128;

/** A voxel that an eye must move before it can see a leaf puts the leaf this many voxels back in the queue. */
const DETOUR_WEIGHT = 16;

/** An eye, and how far it may move before the next plan has loaded. */
export interface Lookout {
  eye: Vec3;
  reach: number;
  /** How far it sees. */
  range: number;
  /** An orthographic sight. It starts on its whole near plane, and sees only what lies ahead. */
  parallel?: Sight;
}

/** Works out what eyes may see soon, whichever way they move and turn, and whichever doors open. */
export class Prefetch {
  /** For each leaf, the last round that listed it. */
  private readonly listedIn: Uint32Array;
  private round = 0;

  constructor(
    private readonly level: Level,
    private readonly clusters: Clusters,
  ) {
    this.listedIn = new Uint32Array(level.tree.count);
  }

  /** The leaves that an eye can reach. All outside leaves share a row, so the first stands for them. */
  reachableLeaves({ eye, reach, parallel }: Lookout): number[] {
    if (parallel) return parallel.sourceLeaves();
    const { tree } = this.level;
    const around = tree.leavesIn(growBox({ min: eye, max: eye }, reach + 1));
    const leaves = nearestLeaves(eye, tree, around, MAX_NEAR_LEAVES);
    const inside = leaves.filter((leaf) => leaf < tree.firstOutside);
    const seesOut = (leaf: number): boolean => (this.level.peekRow(leaf)?.at(-1) ?? 0) >= tree.firstOutside;
    const getsOut = inside.length < leaves.length && (this.isOutside(eye) || inside.some(seesOut));
    return getsOut ? [...inside, tree.firstOutside] : inside;
  }

  /** The reachable leaves whose rows have yet to load. */
  lackingRows(lookouts: Lookout[]): number[] {
    return lookouts.flatMap((lookout) => this.reachableLeaves(lookout)).filter((leaf) => !this.level.peekRow(leaf));
  }

  /** The clusters in the loaded rows of all reachable leaves, each with its `distance`. */
  wanted(lookouts: Lookout[]): Cluster[] {
    const wanted = new Set<Cluster>();
    const { tree } = this.level;
    for (const lookout of lookouts) {
      const { eye, reach, parallel } = lookout;
      this.round++;
      const detourTo = (leaf: number): number => (parallel ? 0 : this.distanceToSource(eye, leaf));
      for (const from of this.reachableLeaves(lookout).sort((a, b) => detourTo(a) - detourTo(b))) {
        const notYetOutside = from === tree.firstOutside && !parallel && !this.isOutside(eye);
        const range = reach + Math.min(lookout.range, notYetOutside ? OUTSIDE_RANGE : Infinity);
        for (const leaf of this.unlistedIn(this.level.peekRow(from)))
          if (parallel ? liesAhead(lookout, tree.box(leaf)) : distanceToLeaf(eye, tree, leaf) <= range)
            this.addClusters(leaf, lookout, range, DETOUR_WEIGHT * detourTo(from), wanted);
      }
    }
    return [...wanted];
  }

  private distanceToSource(eye: Vec3, leaf: number): number {
    const { tree } = this.level;
    if (leaf < tree.firstOutside) return distanceToLeaf(eye, tree, leaf);
    const { min, max } = tree.inner;
    return Math.max(0, Math.min(...AXES.flatMap((axis) => [eye[axis] - min[axis], max[axis] - eye[axis]])));
  }

  private isOutside(eye: Vec3): boolean {
    return this.level.tree.leafAt(...eye) >= this.level.tree.firstOutside;
  }

  private unlistedIn(row: Int32Array | undefined): number[] {
    const { listedIn, round } = this;
    const leaves: number[] = [];
    for (let at = 0; row && at < row.length; at++) {
      if (listedIn[row[at]] !== round) leaves.push(row[at]);
      listedIn[row[at]] = round;
    }
    return leaves;
  }

  private addClusters(leaf: number, lookout: Lookout, range: number, delay: number, wanted: Set<Cluster>): void {
    for (const cluster of this.clusters.of(leaf)) {
      const { box, head } = cluster;
      const distance = box ? distanceToBox(lookout.eye, box) : 0;
      if (box && !head) {
        if ((facingSides(lookout, box) & this.clusters.possibleSides(cluster)) === 0) continue;
        if (lookout.parallel ? !liesAhead(lookout, box) : distance > range) continue;
      }
      cluster.distance = Math.min(distance + delay, wanted.has(cluster) ? cluster.distance : Infinity);
      wanted.add(cluster);
    }
  }
}

function liesAhead({ parallel, reach }: Lookout, box: Box): boolean {
  const { min, max } = growBox(box, reach);
  return parallel?.views.some((view) => view.meetsBox(...min, ...max)) ?? true;
}

function facingSides({ eye, reach, parallel }: Lookout, box: Box): number {
  if (parallel) return parallel.facingSides(box);
  let sides = 0;
  for (const axis of AXES)
    sides |=
      (Number(eye[axis] - reach <= box.max[axis]) | (Number(eye[axis] + reach >= box.min[axis]) << 1)) << (2 * axis);
  return sides;
}
