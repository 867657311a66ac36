import { LRUCache } from 'lru-cache';
import type { Level } from '../../level/level.js';
import type { Light } from '../../pack/content.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';
import { type Box, boxVolume, growBox, unionBox } from '../../voxels/box.js';
import { MASK_RADIUS } from '../material/lamp-masks.js';
import { type Flood, flood, floodBox } from './lamp-flood.js';
import { VoxelTasks } from './voxel-tasks.js';

/** Floods are cached up to this many bytes, of which each of their boxes takes about `BOX_BYTES`. */
const CACHE_BYTES = 8 * 2 ** 20;
const BOX_BYTES = 200;

/** A flood with more boxes than this, as among trees, is tested by the one box around them all. */
const MAX_BOXES = 256;

/** A box that ends on a voxel's border would count as touching the next voxel, which may be in another room. */
const INSET = 1 / 256;

export const rangeBox = ({ position, range }: Light): Box => growBox({ min: position, max: position }, range);

const sees = (visible: VisibleLeaves, { min, max }: Box): boolean =>
  visible.seesBox(min[0] + INSET, min[1] + INSET, min[2] + INSET, max[0] - INSET, max[1] - INSET, max[2] - INSET);

/** Knows what lamps reach. */
export class LampReach {
  private readonly floods = new LRUCache<Light, Flood>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ bytes, boxes }) => bytes.length + BOX_BYTES * (boxes.length + 4),
  });
  /** An outdated flood stays in use until the voxels for the next one have loaded. */
  private readonly outdated = new WeakSet<Flood>();
  private readonly tasks: VoxelTasks<Light>;

  constructor(level: Level) {
    this.tasks = new VoxelTasks(level, floodBox, (lamp) => {
      const found = flood(level, lamp);
      // Light that gets to the edge of a flood is not followed any further.
      const within = growBox(floodBox(lamp), -3);
      const getsOut = lamp.range >= MASK_RADIUS && boxVolume(unionBox(within, found.box)) > boxVolume(within);
      if (getsOut) found.boxes = [growBox(rangeBox(lamp), 1)];
      else if (found.boxes.length > MAX_BOXES) found.boxes = [found.box];
      this.floods.set(lamp, found);
    });
  }

  /** Returns the last flood of a lamp, which may be outdated. */
  of(lamp: Light): Flood | undefined {
    return this.floods.get(lamp);
  }

  /** Floods a lamp, now or when its voxels have loaded. Returns false if there was no need. */
  refresh(lamp: Light): boolean {
    const known = this.floods.peek(lamp);
    const isNeeded = (!known || this.outdated.has(known)) && !this.pending(lamp);
    if (isNeeded) this.tasks.run(lamp);
    return isNeeded;
  }

  /** Whether a lamp may light something visible. Until it has been flooded, it may. */
  meets(lamp: Light, visible: VisibleLeaves): boolean {
    return this.of(lamp)?.boxes.some((box) => sees(visible, box)) ?? true;
  }

  /** Returns a promise while a lamp's flood waits for voxels. */
  pending(lamp: Light): Promise<void> | undefined {
    return this.tasks.pending(lamp);
  }

  invalidate(lamp: Light): void {
    const known = this.floods.peek(lamp);
    if (known) this.outdated.add(known);
  }

  forget(lamp: Light): void {
    this.floods.delete(lamp);
  }

  dispose(): void {
    this.tasks.dispose();
  }
}
