import type { Level } from '../level/level.js';
import type { View } from '../visibility/view.js';
import { type Box, boxesOverlap, growBox } from '../voxels/box.js';
import { CHUNK_BITS, CHUNK_SIZE, MAX_COORDINATE, chunkKey } from '../voxels/chunk-store.js';
import type { Cell } from './cell.js';
import type { Cells } from './cells.js';
import { hasWideNearPlane, nearPlaneCuts, pixelsPerVoxel } from './screen-error.js';
import type { StreamSettings } from './stream-settings.js';
import { Tile, tilesIn } from './tile.js';

/** A tile of level 1 is two chunks wide. */
const COLUMN_BITS = CHUNK_BITS + 1;

const columnKey = (x: number, z: number): number => chunkKey(x >> COLUMN_BITS, 0, z >> COLUMN_BITS);

export type TileTest = (tile: Tile, error: number) => boolean;

/**
 * Chooses the level of detail of each part of a large open level. A tile is drawn until its error is too large and all
 * its parts are resident, or until an eye goes under its ground. The choice depends on the cameras and on what is
 * resident, but never on culling, and every pass draws the same one. A level without coarse voxels has no tiles.
 */
export class TileTree {
  /** The tiles that are drawn in the place of cells, in a fixed order. */
  drawn: readonly Tile[] = [];
  /** Increases whenever `drawn` changes. */
  version = 0;
  /** The views of the cameras in use. */
  readonly views: View[] = [];
  private readonly roots: readonly Tile[];
  private readonly chosen: Tile[] = [];
  /** The drawn tile, if there is one, over each column as wide as a tile of level 1. */
  private readonly covers = new Map<number, Tile>();
  /** The space in which the baked voxels can have faces. */
  private readonly extent: Box;

  constructor(
    private readonly level: Level,
    private readonly cells: Cells,
    private readonly settings: StreamSettings,
  ) {
    const { coarse, tree } = level;
    this.extent = growBox(tree.inner, 1);
    this.roots = coarse ? tilesIn(growBox(tree.inner, MAX_COORDINATE), coarse.lodCount, tree.inner) : [];
  }

  /** Takes the views of the cameras in use, and chooses for them. */
  follow(cameras: readonly { readonly visible: { readonly views: readonly View[] } }[]): void {
    if (this.roots.length === 0) return;
    this.views.length = 0;
    for (const { visible } of cameras) this.views.push(...visible.views);
    this.choose([]);
  }

  /** Chooses for the cameras in use and for some more views, such as one that a promise loads. */
  choose(moreViews: readonly View[]): void {
    const { chosen, drawn, covers } = this;
    const views = [...this.views, ...moreViews];
    chosen.length = 0;
    if (this.isActive) for (const root of this.roots) this.chooseIn(root, views);
    if (chosen.length === drawn.length && chosen.every((tile, at) => tile === drawn[at])) return;
    this.drawn = [...chosen];
    this.version++;
    covers.clear();
    for (const tile of chosen) {
      const { min, max } = tile.bounds;
      for (let z = min[2]; z < max[2]; z += 1 << COLUMN_BITS)
        for (let x = min[0]; x < max[0]; x += 1 << COLUMN_BITS) covers.set(columnKey(x, z), tile);
    }
  }

  /** Returns the tile that is drawn over a box, which must lie in one column. */
  coverOf({ min, max }: Box): Tile | undefined {
    const tile = this.covers.size > 0 ? this.covers.get(columnKey(min[0], min[2])) : undefined;
    return tile && min[1] < tile.bounds.max[1] && max[1] > tile.bounds.min[1] ? tile : undefined;
  }

  /** Whether the choice includes a piece of a cell, whose box is in the cell's own voxels. */
  draws(cell: Cell, piece: Box): boolean {
    if (!(cell instanceof Tile)) return !this.coverOf(piece);
    if (this.coverOf(cell.bounds) !== cell) return false;
    // A piece outside its tile is a skirt, which shows only beside finer ground.
    const there = this.covers.get(columnKey(piece.min[0] * cell.scale, piece.min[2] * cell.scale));
    return there === cell || (there?.lod ?? 0) < cell.lod;
  }

  /** Whether a cell is loaded as a part of a tile, and not because some PVS lists it. */
  holds(box: Box): boolean {
    return this.isActive && boxesOverlap(box, this.extent);
  }

  /** Whether a view may start inside coarse voxels. It would see through them, past what the level's own voxels hide. */
  startsInCoarse(view: View): boolean {
    const { drawn } = this;
    return drawn.length > 0 && hasWideNearPlane(view) && drawn.some(({ bounds }) => nearPlaneCuts(view, bounds));
  }

  /**
   * Returns the cells that some views need for full detail anywhere within `reach`. Each comes with the error that it
   * removes, as a multiple of `pixelError`. A tile is refined only if `accepts` it.
   */
  partsFor(views: readonly View[], reach: number, accepts?: TileTest): Map<Cell, number> {
    const parts = new Map<Cell, number>();
    const refine = (tile: Tile): void => {
      const error = this.errorOf(tile, views, reach);
      if (error < 1 || accepts?.(tile, error) === false) return;
      for (const part of this.partsOf(tile)) parts.set(part, error);
      tile.children.forEach(refine);
    };
    for (const root of this.isActive ? this.roots : []) {
      if (this.errorOf(root, views, reach) > 0) parts.set(root, Infinity);
      refine(root);
    }
    return parts;
  }

  /** Follows a change of voxels or of light. The level counts whole chunks as edited. */
  markEdited(box: Box, tiles = this.roots): void {
    for (const tile of tiles) {
      if (!boxesOverlap(box, growBox(tile.bounds, CHUNK_SIZE + 1))) continue;
      tile.cells = tile.isEdited = undefined;
      this.markEdited(box, tile.children);
    }
  }

  private get isActive(): boolean {
    return this.roots.length > 0 && this.settings.pixelError > 0 && this.settings.maxHeight === Infinity;
  }

  private chooseIn(tile: Tile, views: readonly View[]): void {
    let isRefined = this.errorOf(tile, views, 0) >= 1 && this.partsOf(tile).every(isResident);
    for (const view of views) isRefined ||= !view.orthographic && tile.mayBury(view.eye);
    if (isRefined) for (const child of tile.children) this.chooseIn(child, views);
    else this.chosen.push(tile);
  }

  /** Returns a tile's error as a multiple of `pixelError`. Coarse voxels hold no edits, so an edited tile has at least 1. */
  private errorOf(tile: Tile, views: readonly View[], reach: number): number {
    let pixels = 0;
    for (const view of views) pixels = Math.max(pixels, pixelsPerVoxel(view, tile.bounds, reach));
    // A face moves sideways by one voxel less than a coarse voxel's width, at most.
    const error = ((tile.scale - 1) * pixels) / this.settings.pixelError;
    if (error === 0 || error >= 1) return error;
    tile.isEdited ??= this.level.isEdited(growBox(tile.bounds, 1));
    return tile.isEdited ? 1 : error;
  }

  private partsOf(tile: Tile): readonly Cell[] {
    if (tile.lod > 1) return tile.children;
    return (tile.cells ??= this.level.tree
      .leavesIn(tile.bounds)
      .flatMap((leaf) => this.cells.of(leaf))
      .filter(({ box }) => box && boxesOverlap(box, tile.bounds)));
  }
}

const isResident = (cell: Cell): boolean => cell.isResident;
