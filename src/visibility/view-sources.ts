import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { NEAR_PLANE, type View } from './view.js';

/** An eye this close to a voxel is in it too. */
const REACH = 1e-6;
/** A piece of an orthographic near plane that cuts through the level is halved down to this size. */
const TILE_EDGE = 4;
/** A near plane that needs more tiles, or more voxels checked, is taken to cut a wall. */
const MAX_TILES = 2048;
const MAX_NEAR_VOXELS = 65_536;
/** Keeps boxes within the range of 32-bit integers. */
const LIMIT = 2 ** 28;

/** Where the rays of a view start: at the eye, or on tiles of an orthographic view's near plane. */
export class ViewSources {
  count = 0;
  /** The voxels of each source, six numbers each. */
  readonly boxes = new Int32Array(6 * MAX_TILES);
  /** Each tile's part of the near plane, from 0 to 1: left, right, bottom and top. */
  private readonly tiles = new Float64Array(4 * MAX_TILES);
  private readonly grid: OpacityGrid;
  private readonly box = new Float64Array(6);

  constructor(grid: OpacityGrid) {
    this.grid = grid;
  }

  /** Returns false if the view starts inside a wall, and so sees through it. */
  find(view: View): boolean {
    this.count = 0;
    if (view.orthographic) return this.addTiles(view, 0, 1, 0, 1);
    const { box } = this;
    for (let edge = 0; edge < 6; edge++) box[edge] = view.eye[edge % 3];
    this.addBox();
    // An oblique near plane that cuts an edge of the frustum behind the eye leaves out an endless wedge.
    if (!view.allAround && !cornersAreAhead(view)) return false;
    for (let at = 0; at < 12; at++) this.include(at % 3, view.corners[at]);
    return !this.cutsWall(view);
  }

  /** One coordinate of one of a tile's four corners. */
  tileCorner(view: View, tile: number, corner: number, axis: number): number {
    const { tiles } = this;
    return onNearPlane(view, tiles[4 * tile + (corner & 1)], tiles[4 * tile + 2 + (corner >> 1)], axis);
  }

  private addTiles(view: View, left: number, right: number, bottom: number, top: number): boolean {
    if (this.count === MAX_TILES) return false;
    const { box, tiles, count } = this;
    const { min, max } = this.grid.inner;
    tiles[4 * count] = left;
    tiles[4 * count + 1] = right;
    tiles[4 * count + 2] = bottom;
    tiles[4 * count + 3] = top;
    box.fill(Infinity, 0, 3).fill(-Infinity, 3, 6);
    let inLevel = true;
    let width = 0;
    let height = 0;
    for (let axis = 0; axis < 3; axis++) {
      for (let corner = 0; corner < 4; corner++) this.include(axis, this.tileCorner(view, count, corner, axis));
      inLevel &&= box[axis] < max[axis] && box[axis + 3] > min[axis];
      width = Math.max(width, (right - left) * Math.abs(view.corners[3 + axis] - view.corners[axis]));
      height = Math.max(height, (top - bottom) * Math.abs(view.corners[6 + axis] - view.corners[axis]));
    }
    if (!inLevel || Math.max(width, height) <= TILE_EDGE) {
      this.addBox();
      return !this.cutsWall(view);
    }
    const across = (left + right) / 2;
    const up = (bottom + top) / 2;
    return width > height
      ? this.addTiles(view, left, across, bottom, top) && this.addTiles(view, across, right, bottom, top)
      : this.addTiles(view, left, right, bottom, up) && this.addTiles(view, left, right, up, top);
  }

  private include(axis: number, value: number): void {
    this.box[axis] = Math.min(this.box[axis], value);
    this.box[axis + 3] = Math.max(this.box[axis + 3], value);
  }

  private addBox(): void {
    const at = 6 * this.count++;
    for (let edge = 0; edge < 6; edge++) {
      const value = Math.min(Math.max(this.box[edge], -LIMIT), LIMIT);
      this.boxes[at + edge] = Math.floor(edge < 3 ? value - REACH : value + REACH + 1);
    }
  }

  /** Whether an opaque voxel in `box` is cut by the near plane, or lies between it and the eye. */
  private cutsWall(view: View): boolean {
    const { box, grid } = this;
    let volume = 1;
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = Math.max(Math.floor(box[axis]), grid.inner.min[axis]);
      box[axis + 3] = Math.min(Math.floor(box[axis + 3]) + 1, grid.inner.max[axis]);
      volume *= Math.max(0, box[axis + 3] - box[axis]);
    }
    if (volume === 0) return false;
    if (!(volume <= MAX_NEAR_VOXELS)) return true;
    for (let z = box[2] | 0; z < box[5]; z++)
      for (let y = box[1] | 0; y < box[4]; y++)
        for (let x = box[0] | 0; x < box[3]; x++) if (grid.isOpaque(x, y, z) && isClipped(view, x, y, z)) return true;
    return false;
  }
}

const onNearPlane = ({ corners }: View, across: number, up: number, axis: number): number =>
  corners[axis] + across * (corners[3 + axis] - corners[axis]) + up * (corners[6 + axis] - corners[axis]);

/** Whether the eye is behind the near plane, and each corner of that plane is inside the opposite side plane. */
function cornersAreAhead(view: View): boolean {
  const { corners, eye } = view;
  for (let corner = 0; corner < 4; corner++) {
    const x = corners[3 * corner];
    const y = corners[3 * corner + 1];
    const z = corners[3 * corner + 2];
    if (!(view.farthest((corner & 1) ^ 1, x, y, z, x, y, z) > 0)) return false;
  }
  return view.farthest(NEAR_PLANE, eye[0], eye[1], eye[2], eye[0], eye[1], eye[2]) < 0;
}

function isClipped(view: View, x: number, y: number, z: number): boolean {
  const planes = view.orthographic ? NEAR_PLANE + 1 : NEAR_PLANE;
  for (let plane = 0; plane < planes; plane++) if (view.farthest(plane, x, y, z, x + 1, y + 1, z + 1) < 0) return false;
  return view.farthest(NEAR_PLANE, x + 1, y + 1, z + 1, x, y, z) <= 0;
}
