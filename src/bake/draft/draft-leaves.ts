import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { AuthoredLeaf, Door } from '../../pack/content.js';
import { chooseLeaves } from '../../visibility/choose-leaves.js';
import { type Box, unionBox } from '../../voxels/box.js';
import { chunkKeysIn } from '../../voxels/chunk-store.js';
import { occluderTable } from '../../voxels/materials.js';
import { OpacityGrid } from '../../voxels/opacity-grid.js';
import { DraftPvs, QUALITY } from './draft-pvs.js';
import { type ModelChange, applyChange, emptyModel } from './model-change.js';

/** Where leaves and doors are. They can make the level larger than its voxels. */
export interface Layout {
  leaves: AuthoredLeaf[];
  doors: (Box & Pick<Door, 'occludes'>)[];
}

/** Whether all doors count as open or as closed. */
export type DoorState = 'open' | 'closed';

/** When more chunks and doors than this change at once, every PVS is computed afresh. */
const MOST_CHANGES = 16;

const keyOf = ({ min, max }: Box): string => [min, max].join();

function onlyIn(boxes: Box[], others: Box[]): Box[] {
  const keys = new Set(others.map(keyOf));
  return boxes.filter((box) => !keys.has(keyOf(box)));
}

/** Partitions a model that is being edited as a bake would, and keeps its PVS up to date with doors open and closed. */
export class DraftLeaves {
  tree!: LeafTree;
  open!: DraftPvs;
  /** This is `open` while no door occludes. */
  closed!: DraftPvs;
  private readonly model = emptyModel();
  private bounds!: Box;
  private doors: Box[] = [];

  get left(): number {
    return this.open.left + (this.closed === this.open ? 0 : this.closed.left);
  }

  update(change: ModelChange | undefined, { leaves, doors: allDoors }: Layout): void {
    const { model } = this;
    const oldOccluders = occluderTable(model.materials);
    if (change) applyChange(model, change);
    if (change?.chunks.size) this.bounds = model.voxels.measure().bounds;
    const occluders = occluderTable(model.materials);
    const inner = [...leaves, ...allDoors].reduce<Box>(unionBox, this.bounds);
    const doors = allDoors.filter(({ occludes }) => occludes !== false);
    const dug = change?.boxes ?? [];
    const moved = [...dug, ...onlyIn(doors, this.doors), ...onlyIn(this.doors, doors)];
    this.doors = doors;

    const close = (grid: OpacityGrid, shut: Box[]): OpacityGrid => (
      shut.forEach((door) => grid.fill(door, true)),
      grid
    );
    const freshGrid = (shut: Box[]): OpacityGrid => close(OpacityGrid.fromVoxels(model.voxels, occluders, inner), shut);
    const follow = (pvs: DraftPvs, boxes: Box[], shut: Box[]): void =>
      pvs.changeVoxels(boxes, (grid) => {
        for (const key of new Set(boxes.flatMap(chunkKeysIn)))
          grid.setChunk(key, model.voxels.chunks.get(key), occluders);
        close(grid, shut);
      });

    const keepsGrid =
      occluders.join() === oldOccluders.join() &&
      !!this.open &&
      keyOf(inner) === keyOf(this.open.grid.inner) &&
      dug.length <= MOST_CHANGES;
    const hadDoors = this.closed !== this.open;
    if (keepsGrid) follow(this.open, dug, []);
    else this.open = new DraftPvs(freshGrid([]));
    if (doors.length === 0) this.closed = this.open;
    else if (!keepsGrid || moved.length > MOST_CHANGES) this.closed = new DraftPvs(freshGrid(doors));
    else {
      if (!hadDoors) this.closed = new DraftPvs(freshGrid([]), this.open);
      follow(this.closed, moved, doors);
    }
    this.tree = chooseLeaves(this.open.grid, { authored: leaves, quality: QUALITY });
    for (const pvs of new Set([this.open, this.closed])) pvs.changeTree(this.tree);
  }

  /** Recomputes one dirty leaf. */
  sweepNext(): void {
    (this.open.left > 0 ? this.open : this.closed).sweepNext();
  }
}
