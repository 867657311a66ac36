import type { Level } from '../level/level.js';
import type { Door } from '../pack/content.js';
import { type Vec3, growBox } from '../voxels/box.js';
import { nearestLeaves } from './nearest.js';

/** The PVS of at most this many leaves around one eye is used. */
const MAX_SOURCE_LEAVES = 128;

export type DoorTest = (door: Door) => boolean;

/**
 * Finds where an eye can go, and what it may see, while some doors are shut. It starts from sets that were baked with
 * every door closed, and carries on through each baked door that `isOpen`. The first outside leaf stands for them all.
 */
export class LeafGraph {
  /** For each leaf, the baked doors that touch it, with all the leaves that each touches. */
  private readonly doorways = new Map<number, { door: Door; leaves: number[] }[]>();

  constructor(private readonly level: Level) {
    for (const door of level.prefetch.neighbours ? level.content.doors : []) {
      const doorway = { door, leaves: this.leavesAt(door) };
      for (const leaf of doorway.leaves) {
        if (!this.doorways.has(leaf)) this.doorways.set(leaf, []);
        this.doorways.get(leaf)!.push(doorway);
      }
    }
  }

  /** Whether all the sets of a leaf are in memory. */
  has(leaf: number): boolean {
    const { neighbours, closedPvs } = this.level.prefetch;
    return Boolean(this.level.peekRow(leaf)) && [neighbours, closedPvs].every((store) => !store || store.peek(leaf));
  }

  async load(leaf: number): Promise<void> {
    const { neighbours, closedPvs } = this.level.prefetch;
    await Promise.all([this.level.loadRow(leaf), neighbours?.load([leaf]), closedPvs?.load([leaf])]);
  }

  leavesAt(door: Door): number[] {
    return this.distinct(this.level.tree.leavesIn(growBox(door, 1)));
  }

  /** Returns the leaves within a distance of an eye, whether a wall is in the way or not. */
  near(eye: Vec3, reach: number): number[] {
    const { tree } = this.level;
    const around = tree.leavesIn(growBox({ min: eye, max: eye }, reach + 1));
    return this.distinct(nearestLeaves(eye, tree, around, MAX_SOURCE_LEAVES));
  }

  /** Returns those of the `near` leaves that an eye can get to without leaving them. */
  reachable(eye: Vec3, near: number[], isOpen: DoorTest): number[] {
    const { neighbours } = this.level.prefetch;
    if (!neighbours || near.some((leaf) => this.isEdited(leaf))) return near;
    const candidates = new Set(near);
    const reached = new Set(this.distinct([this.level.tree.leafAt(...eye)]));
    for (const leaf of reached)
      for (const next of [...(neighbours.peek(leaf) ?? []), ...this.acrossDoors(leaf, isOpen)])
        if (candidates.has(next)) reached.add(next);
    return [...reached];
  }

  /**
   * Returns the leaves that no shut door hides from some sources, or undefined if doors may hide nothing. A sight line
   * that passes a door goes on from a leaf that touches it. The result is incomplete if it adds any leaf to `lacking`.
   */
  unblocked(sources: number[], isOpen: DoorTest, lacking: Set<number>): Set<number> | undefined {
    const { closedPvs } = this.level.prefetch;
    if (!closedPvs) return undefined;
    const seen = new Set<number>();
    const starts = new Set(sources);
    for (const start of starts) {
      const pvs = closedPvs.peek(start);
      if (!pvs) lacking.add(start);
      for (const leaf of pvs ?? [start]) {
        if (seen.has(leaf)) continue;
        // A hole that has been dug may lead round a door.
        if (this.isEdited(leaf)) return undefined;
        seen.add(leaf);
        for (const next of this.acrossDoors(leaf, isOpen)) starts.add(next);
      }
    }
    return seen;
  }

  private acrossDoors(leaf: number, isOpen: DoorTest): number[] {
    return this.doorways.get(leaf)?.flatMap(({ door, leaves }) => (isOpen(door) ? leaves : [])) ?? [];
  }

  private isEdited(leaf: number): boolean {
    return this.level.isEdited(growBox(this.level.tree.box(leaf), 1));
  }

  private distinct(leaves: number[]): number[] {
    return [...new Set(leaves.map((leaf) => Math.min(leaf, this.level.tree.firstOutside)))];
  }
}
