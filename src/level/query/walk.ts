import { type Box, type Vec3, boxContains, boxOf, growBox, intersectBox, vec3 } from '../../voxels/box.js';
import { ChunkStore } from '../../voxels/chunk-store.js';
import { VoxleafError } from '../../voxels/errors.js';
import { AIR, blocksWalk } from '../../voxels/materials.js';
import { nextTask } from '../../workers/platform.js';
import type { LevelState } from '../level-state.js';
import { SLICE_MS } from '../time-slicer.js';

export interface WalkOptions {
  /** The headroom that the walker needs, in voxels. Defaults to the height of the level's start, and in flight to 1. */
  height?: number;
  /** Go through the air as well, as sound and birds do. */
  fly?: boolean;
}

export interface ReachedLeaf {
  leaf: number;
  /** The length of the shortest walk into the leaf, in voxels. */
  distance: number;
}

// The lengths of steps are whole numbers, so that the priority queue can be a ring of lists.
const STRAIGHT = 5;
const DIAGONAL = 7;

/** The leaves that can be walked into from a point within a distance, nearest first. */
export async function leavesWithin(
  state: LevelState,
  from: Readonly<Vec3>,
  distance: number,
  { fly = false, height = fly ? 1 : state.source.description.content.start.height }: WalkOptions = {},
): Promise<ReachedLeaf[]> {
  if (!(distance >= 0 && height > 0 && Number.isFinite(height + Math.hypot(...from))))
    throw new VoxleafError('input', 'A walk needs a finite start, a height above 0 and a distance of 0 or more');
  const start = vec3((axis) => Math.floor(from[axis]));
  const body = { fly, height: Math.ceil(height), climb: Math.max(1, Math.floor(height / 3)) };
  // No walk is made shorter by going further from the level than this.
  const around = growBox(state.bounds, body.height + 1);
  const entry = vec3((axis) => Math.max(around.min[axis], Math.min(around.max[axis] - 1, start[axis])));
  const approach = Math.hypot(...vec3((axis) => entry[axis] - start[axis]));
  const region = intersectBox(around, growBox(boxOf(entry, entry), Math.ceil(distance) + 1));
  const reached = new Map([[state.tree.leafAt(...from), 0]]);
  await state.chunks.with([growBox(region, body.height + 1)], () =>
    new Walk(state, region, body).spread(entry, distance - approach, (leaf, walked) => {
      if (!reached.has(leaf)) reached.set(leaf, approach + walked);
    }),
  );
  return [...reached].map(([leaf, walked]) => ({ leaf, distance: walked }));
}

interface Body {
  fly: boolean;
  height: number;
  /** How far above the ground the feet can go, to get up a step. */
  climb: number;
}

// The bits of a voxel's mark.
const VISITED = 1;
const IN_DOOR = 2;
/** One of these two bits caches whether the body fits with its feet in a voxel, since eight neighbours ask. */
const FITS = 4;
const CRAMPED = 8;

/** Finds shortest paths through the voxels that the feet can be in. */
class Walk {
  private readonly state: LevelState;
  private readonly region: Box;
  private readonly body: Body;
  private readonly blockers: Uint8Array;
  private readonly marks = new ChunkStore();
  /** The x, y and z of the queued voxels, listed by their distance modulo the ring's length. */
  private readonly ring: number[][] = Array.from({ length: DIAGONAL + 1 }, () => []);
  private walked = 0;

  constructor(state: LevelState, region: Box, body: Body) {
    this.state = state;
    this.region = region;
    this.body = body;
    this.blockers = Uint8Array.from(state.materials, (material) => Number(blocksWalk(material)));
    const around = growBox(region, body.height);
    for (const door of state.doors.closedIn(around)) this.marks.fill(intersectBox(door, around), IN_DOOR);
  }

  async spread(start: Vec3, distance: number, onLeaf: (leaf: number, distance: number) => void): Promise<void> {
    const { ring, marks } = this;
    ring[0].push(...start);
    let sliceEnd = performance.now() + SLICE_MS;
    for (; this.walked <= distance * STRAIGHT && ring.some(({ length }) => length > 0); this.walked++) {
      if (performance.now() > sliceEnd) sliceEnd = await nextTask().then(() => performance.now() + SLICE_MS);
      const voxels = ring[this.walked % ring.length].splice(0);
      for (let at = 0; at < voxels.length; at += 3) {
        const x = voxels[at];
        const y = voxels[at + 1];
        const z = voxels[at + 2];
        const mark = marks.get(x, y, z);
        if (mark & VISITED) continue;
        marks.set(x, y, z, mark | VISITED);
        onLeaf(this.state.tree.leafAt(x, y, z), this.walked / STRAIGHT);
        this.stepFrom(x, y, z);
      }
    }
  }

  private stepFrom(x: number, y: number, z: number): void {
    const { fly, climb } = this.body;
    // Falling takes no more headroom, so a walk may start from the eye.
    if (!this.isBlocked(x, y - 1, z) && !(this.marks.get(x, y - 1, z) & VISITED)) this.queue(x, y - 1, z, STRAIGHT);
    const raised = fly ? 0 : this.heightAboveGround(x, y, z);
    if (raised > climb) return;
    if (raised < climb) this.tryStep(x, y + 1, z, STRAIGHT);
    const west = this.tryStep(x - 1, y, z, STRAIGHT);
    const east = this.tryStep(x + 1, y, z, STRAIGHT);
    for (let dz = -1; dz <= 1; dz += 2) {
      if (!this.tryStep(x, y, z + dz, STRAIGHT)) continue;
      if (west) this.tryStep(x - 1, y, z + dz, DIAGONAL);
      if (east) this.tryStep(x + 1, y, z + dz, DIAGONAL);
    }
  }

  /** Counts the free voxels under the feet, and stops at one more than the body can climb. */
  private heightAboveGround(x: number, y: number, z: number): number {
    const { materials, chunks } = this.state;
    let raised = 0;
    while (raised <= this.body.climb && !materials[chunks.peekVoxel(x, y - 1 - raised, z) ?? AIR].solid) raised++;
    return raised;
  }

  /** Returns whether the body fits there. */
  private tryStep(x: number, y: number, z: number, length: number): boolean {
    let mark = this.marks.get(x, y, z);
    if (!(mark & (FITS | CRAMPED))) this.marks.set(x, y, z, (mark |= this.fits(x, y, z) ? FITS : CRAMPED));
    if (mark & CRAMPED) return false;
    if (!(mark & VISITED)) this.queue(x, y, z, length);
    return true;
  }

  private fits(x: number, y: number, z: number): boolean {
    for (let up = 0; up < this.body.height; up++) if (this.isBlocked(x, y + up, z)) return false;
    return true;
  }

  private isBlocked(x: number, y: number, z: number): boolean {
    return (
      this.blockers[this.state.chunks.peekVoxel(x, y, z) ?? AIR] === 1 || (this.marks.get(x, y, z) & IN_DOOR) !== 0
    );
  }

  private queue(x: number, y: number, z: number, length: number): void {
    if (boxContains(this.region, x, y, z)) this.ring[(this.walked + length) % this.ring.length].push(x, y, z);
  }
}
