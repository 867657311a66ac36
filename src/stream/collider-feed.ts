import type { Level } from '../level/level.js';
import { centreVoxel } from '../light/body-light.js';
import type { Door } from '../pack/content.js';
import { type Box, growBox } from '../voxels/box.js';
import { holdAround } from './cell-loader.js';
import type { Cell } from './cell.js';
import type { Streamer } from './streamer.js';

/** Takes boxes, in the level's coordinates, into a physics engine. Returns what takes them out again. */
export type AddColliders = (boxes: Box[], leaf: number) => () => void;

/**
 * Hands out the solid boxes of what is resident, and of closed doors. A leaf's boxes include the layer around it,
 * since its floor may belong to a leaf that cannot be seen from it.
 */
export class ColliderFeed {
  /** Resolves once what was resident at the start has been handed out. */
  readonly started: Promise<void>;
  private readonly removers = new Map<Cell | Box, () => void>();
  private readonly listeners: (() => void)[];
  private stopped = false;

  constructor(
    private readonly level: Level,
    private readonly streamer: Streamer,
    private readonly add: AddColliders,
  ) {
    this.listeners = [
      streamer.requireVoxels(),
      streamer.on('load', (cell) => this.feed(cell)),
      streamer.on('edit', (cell) => this.feed(cell)),
      streamer.on('unload', (cell) => this.set(cell, [], cell.leaf)),
      streamer.doors.on('move', (door) => this.feedDoors([door])),
      level.on('doorchange', ({ before, after }) => this.feedDoors([...before, ...after])),
    ];
    this.started = this.catchUp();
  }

  stop(): void {
    this.stopped = true;
    for (const stopListening of this.listeners.splice(0)) stopListening();
    for (const remove of this.removers.values()) remove();
    this.removers.clear();
  }

  /** A resident cell's voxels may have left memory since it was meshed. */
  private async catchUp(): Promise<void> {
    this.feedDoors(this.level.doorsIn());
    const feeding = [...this.streamer.residentCells].map(async (cell) => {
      const hold = cell.box && holdAround(this.level, cell.box);
      try {
        await hold?.ready;
        if (cell.isResident && !this.stopped) this.feed(cell);
      } finally {
        hold?.release();
      }
    });
    await Promise.all(feeding);
  }

  private feed(cell: Cell): void {
    if (cell.box) this.set(cell, this.level.colliderBoxes(growBox(cell.box, 1)), cell.leaf);
  }

  private feedDoors(doors: readonly Door[]): void {
    const { level } = this;
    for (const door of doors) {
      // A door that waits for the room behind it stays solid, since that room has no floor yet.
      const isSolid = level.hasDoor(door) && (!level.isDoorOpen(door.name) || this.streamer.doors.isWaiting(door));
      if (isSolid === this.removers.has(door)) continue;
      this.set(door, isSolid ? [{ min: door.min, max: door.max }] : [], level.leafAt(...centreVoxel(door).min));
    }
  }

  private set(owner: Cell | Box, boxes: Box[], leaf: number): void {
    this.removers.get(owner)?.();
    this.removers.delete(owner);
    if (boxes.length > 0) this.removers.set(owner, this.add(boxes, leaf));
  }
}
