import type { Level } from '../level/level.js';
import { type Box, boxSize, boxVolume, boxesOverlap, growBox, intersectBox, isEmptyBox, vec3 } from '../voxels/box.js';
import { chunkBox, chunkKeyAt, chunkKeysIn } from '../voxels/chunk-store.js';
import { Cell } from './cell.js';
import { ALL_SIDES } from './visible-leaves.js';

/** A leaf past either limit is large, and is divided into cells of `CELL_SIZE`. */
const MAX_VOLUME = 2 ** 17;
const MAX_EDGE = 128;
const CELL_SIZE = [64, 32, 64];

/** Maps leaves to their cells. A leaf's cells are made when they are first needed, with the root first. */
export class Cells {
  private readonly byLeaf = new Map<number, Cell[]>();

  constructor(private readonly level: Level) {}

  peek(leaf: number): readonly Cell[] | undefined {
    return this.byLeaf.get(leaf);
  }

  of(leaf: number): readonly Cell[] {
    let cells = this.byLeaf.get(leaf);
    if (!cells) {
      const box = this.level.tree.box(leaf);
      // A cell must not straddle two tiles, so where there are tiles every leaf is divided.
      const isLarge = this.level.coarse || boxVolume(box) > MAX_VOLUME || Math.max(...boxSize(box)) > MAX_EDGE;
      cells = [new Cell(leaf, true, isLarge ? undefined : box)];
      this.byLeaf.set(leaf, cells);
      // A cell that can have no face would count as a hole until it had loaded.
      const withFaces = intersectBox(box, growBox(this.level.bounds, 1));
      if (isLarge && !isEmptyBox(withFaces)) this.addCells(cells, this.level.chunkKeysNear(withFaces));
    }
    return cells;
  }

  /** Forgets each leaf that has no cell in use, so that memory does not grow with the distance travelled. */
  prune(isInUse: (cell: Cell) => boolean): void {
    for (const [leaf, cells] of this.byLeaf) if (!cells.some(isInUse)) this.byLeaf.delete(leaf);
  }

  /** Returns the known cells that a box overlaps. An edit may build where a large leaf had no cell, so this adds one. */
  overlapping(box: Box): Cell[] {
    return this.level.tree.leavesIn(box).flatMap((leaf) => {
      const cells = this.byLeaf.get(leaf) ?? [];
      if (cells.length > 0 && !cells[0].box)
        this.addCells(cells, chunkKeysIn(intersectBox(box, this.level.tree.box(leaf))));
      return cells.filter((cell) => cell.box && boxesOverlap(cell.box, box));
    });
  }

  /**
   * Bit `s` of the result is set if a cell can have a face on side `s`. Until something is built around the level, a
   * cell outside it has only the outer faces of the hull, which a view from a window need not load.
   */
  possibleSides({ leaf, box }: Cell): number {
    const { inner, firstOutside } = this.level.tree;
    const { min, max } = this.level.bounds;
    if (leaf < firstOutside || !box) return ALL_SIDES;
    let sides = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (min[axis] < inner.min[axis] || max[axis] > inner.max[axis]) return ALL_SIDES;
      if (box.max[axis] === inner.min[axis]) sides |= 1 << (2 * axis);
      if (box.min[axis] === inner.max[axis]) sides |= 2 << (2 * axis);
    }
    return sides;
  }

  private addCells(cells: Cell[], chunkKeys: number[]): void {
    const { leaf } = cells[0];
    const leafBox = this.level.tree.box(leaf);
    const known = new Set(cells.flatMap(({ box }) => (box ? cellKey(box) : [])));
    for (const chunk of chunkKeys) {
      const key = cellKey(chunkBox(chunk));
      if (known.has(key)) continue;
      known.add(key);
      const { min } = chunkBox(key);
      const box = intersectBox(leafBox, { min, max: vec3((axis) => min[axis] + CELL_SIZE[axis]) });
      cells.push(new Cell(leaf, false, box));
    }
  }
}

/** Returns the key of the lowest chunk of the cell in which a box starts. */
const cellKey = ({ min }: Box): number => chunkKeyAt(...vec3((axis) => min[axis] & -CELL_SIZE[axis]));
