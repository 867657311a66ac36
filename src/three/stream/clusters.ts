import type { Level } from '../../level/level.js';
import { type Box, boxSize, boxVolume, boxesOverlap, growBox, intersectBox, vec3 } from '../../voxels/box.js';
import { chunkBox, chunkKeyAt, chunkKeysIn } from '../../voxels/chunk-store.js';
import type { PooledMesh } from '../draw/pooled-mesh.js';

/** A leaf past either limit is vast, and streams in cells. */
const MAX_VOLUME = 2 ** 17;
const MAX_EDGE = 128;
const CELL_SIZE = [64, 32, 64];

/** The voxels that count as one load. */
const LOAD_VOLUME = 8192;

export const loadCost = (box: Box): number => Math.ceil(boxVolume(box) / LOAD_VOLUME);

/** The opaque or the translucent faces of a leaf's share of one chunk. */
export interface Piece {
  readonly key: number;
  readonly mesh: PooledMesh;
}

/** What loads and unloads as one: a whole leaf, or one cell of a vast leaf. */
export class Cluster {
  /** Ascending by key while it is resident. A load makes a new list. */
  pieces: Piece[] | undefined;
  loading: Promise<void> | undefined;
  /** Whether a frame lacks it, or someone waits for it. */
  urgent = false;
  /** Of its meshes when it was last resident. */
  bytes = 0;
  /** When a check last wanted it. */
  wantedAt = 0;
  /** Its place in the queue being made: how far it is from an eye, and more if that eye must move to see it. */
  distance = 0;
  /** Whether the last plan found that an eye could see it from the leaf that it is in. */
  imminent = false;
  /** The last round of `Prefetch` that listed it. */
  listedIn = 0;
  /** In loads. */
  readonly cost: number;
  private chunkKeys: number[] | undefined;

  /**
   * A leaf is resident while its `head` is, which is wanted whenever the leaf is. The head of a vast leaf has
   * no `box`, and so no voxels of its own.
   */
  constructor(
    readonly leaf: number,
    readonly head: boolean,
    readonly box?: Box,
  ) {
    this.cost = box ? loadCost(box) : 1;
  }

  /** The keys of the chunks in and beside it: those that meshing it reads. */
  get chunks(): number[] {
    return (this.chunkKeys ??= this.box ? chunkKeysIn(growBox(this.box, 1)) : []);
  }

  pieceBox(key: number): Box {
    return intersectBox(this.box ?? chunkBox(key), chunkBox(key));
  }
}

/** The clusters of each leaf, made when the leaf is first wanted. */
export class Clusters {
  private readonly byLeaf = new Map<number, Cluster[]>();

  constructor(private readonly level: Level) {}

  /** The head first. */
  peek(leaf: number): Cluster[] | undefined {
    return this.byLeaf.get(leaf);
  }

  all(): Cluster[] {
    return [...this.byLeaf.values()].flat();
  }

  of(leaf: number): Cluster[] {
    let clusters = this.byLeaf.get(leaf);
    if (!clusters) {
      const box = this.level.tree.box(leaf);
      const vast = boxVolume(box) > MAX_VOLUME || Math.max(...boxSize(box)) > MAX_EDGE;
      clusters = [new Cluster(leaf, true, vast ? undefined : box)];
      this.byLeaf.set(leaf, clusters);
      if (vast) this.addCells(clusters, this.level.chunkKeysNear(box));
    }
    return clusters;
  }

  /** The known clusters that a box overlaps. An edit may build where a vast leaf had no cell, so this adds it. */
  overlapping(box: Box): Cluster[] {
    return this.level.tree.leavesIn(box).flatMap((leaf) => {
      const clusters = this.byLeaf.get(leaf) ?? [];
      if (clusters.length > 0 && !clusters[0].box)
        this.addCells(clusters, chunkKeysIn(intersectBox(box, this.level.tree.box(leaf))));
      return clusters.filter((cluster) => cluster.box && boxesOverlap(cluster.box, box));
    });
  }

  /**
   * Bit `s` is set if a cluster can have a face on side `s`. Outside a level that nothing was built around, it has
   * only the hull's outer faces, so a view from a window need not load the hull.
   */
  possibleSides({ leaf, box }: Cluster): number {
    const { inner, firstOutside } = this.level.tree;
    const { min, max } = this.level.bounds;
    if (leaf < firstOutside || !box) return 63;
    let sides = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (min[axis] < inner.min[axis] || max[axis] > inner.max[axis]) return 63;
      if (box.max[axis] === inner.min[axis]) sides |= 1 << (2 * axis);
      if (box.min[axis] === inner.max[axis]) sides |= 2 << (2 * axis);
    }
    return sides;
  }

  private addCells(clusters: Cluster[], chunkKeys: number[]): void {
    const { leaf } = clusters[0];
    const leafBox = this.level.tree.box(leaf);
    const known = new Set(clusters.flatMap(({ box }) => (box ? cellKey(box) : [])));
    const count = clusters.length;
    for (const key of chunkKeys) {
      const cell = cellKey(chunkBox(key));
      if (known.has(cell)) continue;
      known.add(cell);
      const { min } = chunkBox(cell);
      const box = intersectBox(leafBox, { min, max: vec3((axis) => min[axis] + CELL_SIZE[axis]) });
      clusters.push(new Cluster(leaf, false, box));
    }
    if (clusters.length > count) clusters.sort((a, b) => (a.box ? cellKey(a.box) : -1) - (b.box ? cellKey(b.box) : -1));
  }
}

/** The key of the lowest chunk in the cell where a box starts. */
const cellKey = ({ min }: Box): number => chunkKeyAt(...vec3((axis) => min[axis] & -CELL_SIZE[axis]));
