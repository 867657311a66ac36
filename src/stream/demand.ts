import type { Level } from '../level/level.js';
import type { Cell } from './cell.js';
import type { Cells } from './cells.js';
import { distanceToBox, nearestLeaves } from './nearest.js';
import type { StreamSettings } from './stream-settings.js';
import type { TileTree } from './tile-tree.js';
import type { VisibleLeaves } from './visible-leaves.js';

/** This is more than can load before the list is made again. */
const MAX_LISTED_LEAVES = 512;

/** Compares what one view can see with what is resident. */
export class Demand {
  private readonly missing: number[] = [];
  private visibleVersion = -1;
  private residencyVersion = -1;

  /** `residency.version` must increase whenever a cell becomes resident or is unloaded. */
  constructor(
    readonly visible: VisibleLeaves,
    readonly tiles: TileTree,
    private readonly cells: Cells,
    private readonly residency: { readonly version: number },
  ) {}

  /** The visible leaves that lack a cell, or the tile that stands in for it, ascending. The array is reused. */
  get missingLeaves(): readonly number[] {
    const { visible, missing } = this;
    const residencyVersion = this.residency.version + this.tiles.version;
    if (this.visibleVersion !== visible.version || this.residencyVersion !== residencyVersion) {
      this.visibleVersion = visible.version;
      this.residencyVersion = residencyVersion;
      let count = 0;
      for (let at = 0; at < visible.count; at++)
        if (this.isMissing(visible.leaves[at])) missing[count++] = visible.leaves[at];
      missing.length = count;
    }
    return missing;
  }

  /** The missing leaves that show as holes. The root of a divided leaf has nothing to draw. */
  get holes(): number[] {
    return this.missingLeaves.filter((leaf) => this.missingIn(leaf).some(({ isRoot, box }) => box || !isRoot));
  }

  /** Returns the leaves whose PVS would narrow the view, but has not loaded. */
  lackingPvs(level: Level): number[] {
    const { visible } = this;
    return visible.usesPvs && !visible.insideWall ? visible.sourceLeaves().filter((leaf) => !level.peekRow(leaf)) : [];
  }

  /** What is drawn always loads. From inside a wall that may be the whole level, so it gets half of the budget. */
  byteLimit({ memoryBudget }: StreamSettings): number {
    return this.visible.insideWall ? memoryBudget / 2 : Infinity;
  }

  /** Returns the missing cells of the nearest missing leaves, nearest first. */
  missingCells(): Cell[] {
    const { eye, tree } = this.visible;
    const leaves = nearestLeaves(eye, tree, [...this.missingLeaves], MAX_LISTED_LEAVES);
    return [...new Set(leaves.flatMap((leaf) => this.missingIn(leaf)))]
      .map((cell) => ({ cell, distance: cell.box ? distanceToBox(eye, cell.box) : 0 }))
      .sort((a, b) => a.distance - b.distance)
      .map(({ cell }) => cell);
  }

  missingIn(leaf: number): Cell[] {
    return this.cells
      .of(leaf)
      .filter((cell) => !this.drawnFor(cell).isResident && this.needs(cell))
      .map(this.drawnFor);
  }

  /** Returns the resident cells that the view draws. */
  residentCells(): Cell[] {
    const { leaves, count } = this.visible;
    const drawn: Cell[] = [];
    for (let at = 0; at < count; at++)
      for (const cell of this.cells.peek(leaves[at]) ?? [])
        if (this.drawnFor(cell).isResident && this.needs(cell)) drawn.push(this.drawnFor(cell));
    return drawn;
  }

  private readonly drawnFor = (cell: Cell): Cell => (cell.box && this.tiles.coverOf(cell.box)) ?? cell;

  private isMissing(leaf: number): boolean {
    const cells = this.cells.peek(leaf);
    if (!cells) return true;
    for (let at = 0; at < cells.length; at++)
      if (!this.drawnFor(cells[at]).isResident && this.needs(cells[at])) return true;
    return false;
  }

  /** The cell's leaf must be visible. Of a large leaf, the view needs only the cells that it can see. */
  private needs(cell: Cell): boolean {
    const { visible } = this;
    if (cell.isRoot || !cell.box) return true;
    if (visible.usesPvs && (visible.facingSides(cell.box) & this.cells.possibleSides(cell)) === 0) return false;
    return visible.sees(cell.box);
  }
}
