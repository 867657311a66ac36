import { type PieceShape, Quad } from '../mesh/piece-mesh.js';
import { coordinate } from '../mesh/points.js';
import { type Box, growBox, intersectBox, scaleBox } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import { Cell, loadCost } from './cell.js';
import { distanceToBox } from './nearest.js';

/** The side of a face that looks up. */
const TOP = 3;

/**
 * A column of 32 × 32 coarse voxels, as high as the level. Tiles form a quadtree: each stands in for four of the next
 * finer level of detail, and one of level 1 for the cells that lie in it. A tile belongs to no leaf.
 */
export class Tile extends Cell {
  override readonly cost: number;
  /** Its voxels are this many of the level's wide and deep, and one high. */
  readonly scale: number;
  /** The space that it takes, in its own voxels and in the level's. */
  readonly coarseBox: Box;
  readonly bounds: Box;
  readonly children: readonly Tile[];
  /** The `TileTree` fills these two on demand, and clears them after an edit. */
  cells: readonly Cell[] | undefined;
  isEdited: boolean | undefined;
  /** The height of the ground in each of its columns, once it has been meshed. */
  private heights: Int16Array | undefined;

  constructor(
    readonly lod: number,
    x: number,
    z: number,
    inner: Box,
  ) {
    super(-1, false);
    this.scale = 2 ** lod;
    this.coarseBox = {
      min: [x * CHUNK_SIZE, inner.min[1] - 1, z * CHUNK_SIZE],
      max: [(x + 1) * CHUNK_SIZE, inner.max[1] + 1, (z + 1) * CHUNK_SIZE],
    };
    this.bounds = scaleBox(this.coarseBox, this.scale);
    this.cost = loadCost(this.coarseBox);
    this.children = lod > 1 ? tilesIn(this.bounds, lod - 1, inner) : [];
  }

  /** Reads the height of the ground from its pieces. Only skirts lie outside its columns, and they have no top. */
  measure(pieces: readonly PieceShape[]): void {
    const heights = (this.heights = new Int16Array(CHUNK_SIZE ** 2).fill(this.bounds.min[1]));
    for (const { box, quads, opaqueCount } of pieces)
      for (let at = 0; at < Quad.WORDS * opaqueCount; at += Quad.WORDS) {
        if ((quads[at + Quad.STYLE] & 7) !== TOP) continue;
        const [low, high] = [quads[at + Quad.LOW], quads[at + Quad.HIGH]];
        const y = box.min[1] + voxelOf(high, 1, 15);
        for (let z = voxelOf(low, 2); z < voxelOf(high, 2, 15); z++)
          for (let x = voxelOf(low, 0); x < voxelOf(high, 0, 15); x++)
            heights[x + CHUNK_SIZE * z] = Math.max(heights[x + CHUNK_SIZE * z], y);
      }
  }

  /** Whether anything within a voxel of a point may lie under its ground. */
  mayBury(point: ArrayLike<number>): boolean {
    const { heights, bounds, scale } = this;
    if (distanceToBox(point, bounds) > Math.SQRT2) return false;
    const column = (axis: number, step: number): number =>
      Math.max(0, Math.min(CHUNK_SIZE - 1, Math.floor((point[axis] + step - bounds.min[axis]) / scale)));
    const heightAt = (dx: number, dz: number): number => heights![column(0, dx) + CHUNK_SIZE * column(2, dz)];
    return !heights || point[1] - 1 < Math.max(heightAt(-1, -1), heightAt(1, -1), heightAt(-1, 1), heightAt(1, 1));
  }
}

/** Rounds a point of a piece down to whole voxels from the piece's corner, after adding some sixteenths. */
const voxelOf = (point: number, axis: number, sixteenths = 0): number =>
  ((coordinate(point, axis) + sixteenths) >> 4) - 1;

/** Makes the tiles in a box that can have faces. Those of the level's outer walls lie one voxel outside it. */
export function tilesIn(box: Box, lod: number, inner: Box): Tile[] {
  const { min, max } = intersectBox(box, growBox(inner, 2 ** lod));
  const size = CHUNK_SIZE * 2 ** lod;
  const tiles: Tile[] = [];
  for (let z = Math.floor(min[2] / size); z * size < max[2]; z++)
    for (let x = Math.floor(min[0] / size); x * size < max[0]; x++) tiles.push(new Tile(lod, x, z, inner));
  return tiles;
}
