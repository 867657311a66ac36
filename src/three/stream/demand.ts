import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { Sight } from '../sight/sight.js';
import type { Cluster, Clusters } from './clusters.js';
import { distanceToBox, nearestFirst, nearestLeaves } from './nearest.js';
import type { Residency } from './residency.js';

/** More than can load before the list is made again. */
const MAX_LISTED_LEAVES = 512;

/** What one sight needs, and which of it is missing. */
export class Demand {
  private readonly missing: number[] = [];
  private readonly plannedEye = new Float64Array(3).fill(Number.NaN);
  private sightVersion = -1;
  private residencyVersion = -1;

  constructor(
    readonly sight: Sight,
    private readonly tree: LeafTree,
    private readonly clusters: Clusters,
    private readonly residency: Residency,
  ) {}

  /** The leaves in sight that lack a mesh, ascending. The list is reused. */
  get missingLeaves(): readonly number[] {
    const { sight, missing } = this;
    if (this.sightVersion !== sight.version || this.residencyVersion !== this.residency.version) {
      this.sightVersion = sight.version;
      this.residencyVersion = this.residency.version;
      let count = 0;
      for (let at = 0; at < sight.count; at++)
        if (this.isMissing(sight.leaves[at])) missing[count++] = sight.leaves[at];
      missing.length = count;
    }
    return missing;
  }

  /** How far the eye is from where it was at the last `markEye`. Not a number before the first. */
  get movedSincePlan(): number {
    const { eye } = this.sight;
    const from = this.plannedEye;
    return Math.sqrt((eye[0] - from[0]) ** 2 + (eye[1] - from[1]) ** 2 + (eye[2] - from[2]) ** 2);
  }

  /** The nearest of the missing clusters, nearest first. */
  missingClusters(): Cluster[] {
    const { eye } = this.sight;
    const clusters = nearestLeaves(eye, this.tree, [...this.missingLeaves], MAX_LISTED_LEAVES).flatMap((leaf) =>
      this.missingIn(leaf),
    );
    for (const cluster of clusters) cluster.distance = cluster.box ? distanceToBox(eye, cluster.box) : 0;
    return clusters.sort(nearestFirst);
  }

  missingIn(leaf: number): Cluster[] {
    return this.clusters.of(leaf).filter((cluster) => !cluster.pieces && this.needs(cluster));
  }

  markEye(): void {
    this.plannedEye.set(this.sight.eye);
  }

  /** Marks what is resident and in sight as wanted. */
  keep(now: number): void {
    const { leaves, count } = this.sight;
    for (let at = 0; at < count; at++)
      for (const cluster of this.clusters.peek(leaves[at]) ?? [])
        if (cluster.pieces && this.needs(cluster)) cluster.wantedAt = now;
  }

  private isMissing(leaf: number): boolean {
    const clusters = this.clusters.peek(leaf);
    if (!clusters) return true;
    for (let at = 0; at < clusters.length; at++) if (!clusters[at].pieces && this.needs(clusters[at])) return true;
    return false;
  }

  /** For a cluster whose leaf is in sight. */
  private needs(cluster: Cluster): boolean {
    const { sight } = this;
    if (cluster.head || !cluster.box) return true;
    if (sight.usesPvs && (sight.facingSides(cluster.box) & this.clusters.possibleSides(cluster)) === 0) return false;
    return sight.sees(cluster.box);
  }
}
