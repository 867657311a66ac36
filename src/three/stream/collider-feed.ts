import type { Level } from '../../level/level.js';
import { type Box, growBox } from '../../voxels/box.js';
import { doorCentre } from '../objects/doors.js';
import type { Cluster } from './clusters.js';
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
  private readonly removers = new Map<Cluster | string, () => void>();
  private readonly listeners: (() => void)[];
  private readonly level: Level;
  private stopped = false;

  constructor(
    private readonly streamer: Streamer,
    private readonly add: AddColliders,
  ) {
    const { level, residency } = streamer;
    this.level = level;
    streamer.loader.voxelReaders.add(this);
    this.listeners = [
      residency.on('load', (cluster) => this.feed(cluster)),
      residency.on('edit', (cluster) => this.feed(cluster)),
      residency.on('unload', (cluster) => this.set(cluster, [], cluster.leaf)),
      level.on('door', ({ name }) => this.feedDoors(name)),
    ];
    this.started = this.catchUp();
  }

  stop(): void {
    this.stopped = true;
    this.streamer.loader.voxelReaders.delete(this);
    for (const stopListening of this.listeners) stopListening();
    for (const remove of this.removers.values()) remove();
    this.removers.clear();
  }

  /** A resident cluster's voxels may have left memory since it was meshed. */
  private async catchUp(): Promise<void> {
    this.feedDoors();
    const feeding = [...this.streamer.residency.clusters].map(async (cluster) => {
      const hold = cluster.box && this.streamer.loader.holdAround(cluster.box);
      try {
        await hold?.ready;
        if (cluster.pieces && !this.stopped) this.feed(cluster);
      } finally {
        hold?.release();
      }
    });
    await Promise.all(feeding);
  }

  private feed(cluster: Cluster): void {
    if (cluster.box) this.set(cluster, this.level.colliderBoxes(growBox(cluster.box, 1)), cluster.leaf);
  }

  private feedDoors(only?: string): void {
    for (const { name, min, max } of this.level.content.doors)
      if (only === undefined || name === only)
        this.set(
          name,
          this.level.isDoorOpen(name) ? [] : [{ min, max }],
          this.level.leafAt(...doorCentre({ min, max })),
        );
  }

  private set(owner: Cluster | string, boxes: Box[], leaf: number): void {
    this.removers.get(owner)?.();
    this.removers.delete(owner);
    if (boxes.length > 0) this.removers.set(owner, this.add(boxes, leaf));
  }
}
