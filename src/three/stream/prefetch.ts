import type { Level } from '../../level/level.js';
import { AXES, type Box, type Vec3, growBox } from '../../voxels/box.js';
import type { Sight } from '../sight/sight.js';
import type { Cluster, Clusters } from './clusters.js';
import { distanceToBox, distanceToLeaf, nearestFirst, nearestLeaves } from './nearest.js';

/** The most leaves around one eye whose rows are used. */
const MAX_NEAR_LEAVES = 128;

/** Outside, every window of a level is in the PVS. Until an eye is there, only those this near are prefetched. */
const OUTSIDE_RANGE = 128;

/** A voxel that an eye must move before it can see a leaf puts the leaf this many voxels back in the queue. */
const DETOUR_WEIGHT = 16;

const LEAVES_A_STEP = 256;

/** An eye, and how far it may move before the next plan has loaded. */
export interface Lookout {
  eye: Vec3;
  reach: number;
  /** How far it sees. */
  range: number;
  /** An orthographic sight. It starts on its whole near plane, and sees only what lies ahead. */
  parallel?: Sight;
}

/** A leaf that an eye can reach. */
interface Source {
  lookout: Lookout;
  /** How far from the eye its row is used. */
  range: number;
  /** How far the eye must move to get there. */
  detour: number;
  /** Of this plan, in which each lookout starts a new round. */
  firstRound: number;
}

/** Works out what eyes may see soon, whichever way they move and turn, and whichever doors open. */
export class Prefetch {
  private round = 0;

  constructor(
    private readonly level: Level,
    private readonly clusters: Clusters,
  ) {}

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
    const wanted: Cluster[] = [];
    Array.from(this.list(lookouts, wanted));
    return wanted;
  }

  /** The same, a little at each step. Two lists must not be in the making at once. */
  *list(lookouts: Lookout[], wanted: Cluster[]): Generator<void> {
    const { tree } = this.level;
    const firstRound = this.round + 1;
    for (const lookout of lookouts) {
      const { eye, reach, parallel } = lookout;
      this.round++;
      const sources = this.reachableLeaves(lookout).map((leaf) => ({
        leaf,
        distance: parallel ? 0 : this.distanceToSource(eye, leaf),
      }));
      for (const { leaf, distance: detour } of sources.sort(nearestFirst)) {
        const notYetOutside = leaf === tree.firstOutside && !parallel && !this.isOutside(eye);
        const range = reach + Math.min(lookout.range, notYetOutside ? OUTSIDE_RANGE : Infinity);
        const row = this.level.peekRow(leaf);
        for (let at = 0; row && at < row.length; at += LEAVES_A_STEP) {
          this.listRow(row.subarray(at, at + LEAVES_A_STEP), { lookout, range, detour, firstRound }, wanted);
          yield;
        }
        // Its row was cut short, so the later ones must look at the same leaves again.
        if (notYetOutside) this.round++;
      }
    }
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

  private listRow(row: Int32Array, source: Source, wanted: Cluster[]): void {
    const { lookout, range } = source;
    const { tree } = this.level;
    for (let at = 0; at < row.length; at++) {
      const leaf = row[at];
      // An earlier row of the same lookout had no greater detour.
      if (this.clusters.peek(leaf)?.[0].listedIn === this.round) continue;
      if (lookout.parallel ? !liesAhead(lookout, tree.box(leaf)) : distanceToLeaf(lookout.eye, tree, leaf) > range)
        continue;
      const clusters = this.clusters.of(leaf);
      for (let cell = 0; cell < clusters.length; cell++) this.listCluster(clusters[cell], source, wanted);
    }
  }

  private listCluster(cluster: Cluster, { lookout, range, detour, firstRound }: Source, wanted: Cluster[]): void {
    const { box, head } = cluster;
    const distance = box ? distanceToBox(lookout.eye, box) : 0;
    if (box && !head) {
      if (lookout.parallel ? !liesAhead(lookout, box) : distance > range) return;
      if ((facingSides(lookout, box) & this.clusters.possibleSides(cluster)) === 0) return;
    }
    if (cluster.listedIn < firstRound) {
      wanted.push(cluster);
      cluster.distance = Infinity;
      cluster.imminent = false;
    }
    cluster.listedIn = this.round;
    cluster.distance = Math.min(cluster.distance, distance + DETOUR_WEIGHT * detour);
    cluster.imminent ||= detour === 0 && distance <= lookout.range;
  }
}

function liesAhead({ parallel, reach }: Lookout, box: Box): boolean {
  const { min, max } = growBox(box, reach);
  return parallel?.views.some((view) => view.meetsBox(...min, ...max)) ?? true;
}

function facingSides({ eye, reach, parallel }: Lookout, box: Box): number {
  if (parallel) return parallel.facingSides(box);
  let sides = 0;
  for (let axis = 0; axis < 3; axis++)
    sides |=
      (Number(eye[axis] - reach <= box.max[axis]) | (Number(eye[axis] + reach >= box.min[axis]) << 1)) << (2 * axis);
  return sides;
}
