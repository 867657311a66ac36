import { bitLength, lowestBit, rangeBits, transposeBits } from './bits.js';
import { type Box, isEmptyBox } from './box.js';

export const BRICK_SIZE = 32;
/** A brick holds one word for each row of 32 voxels. */
export const BRICK_ROWS = 1024;

/** All bricks with every bit set share these rows, so they must never be written. */
export const FULL_ROWS = new Int32Array(BRICK_ROWS).fill(-1);

/** An estimate of what the engine spends on one node of the tree, besides its rows. */
const NODE_BYTES = 200;

/** A cube of the octree. One of `BRICK_SIZE` is a brick, which has rows in place of children. */
export class GridNode {
  /** The box around the set bits within this node. */
  minX = 0;
  minY = 0;
  minZ = 0;
  maxX = 0;
  maxY = 0;
  maxZ = 0;
  /** Bit 0 of a child's index is set for the upper half in x, bit 1 in y and bit 2 in z. */
  readonly children: (GridNode | undefined)[];
  /** The same bits as `rows` along z, at `y + 32x`. `BitGrid.rowsAlongZ` makes them on demand. */
  transposed: Int32Array | undefined = undefined;

  /** `rows` run along x, at `y + 32z`. */
  constructor(
    readonly x: number,
    readonly y: number,
    readonly z: number,
    readonly size: number,
    readonly rows: Int32Array = FULL_ROWS,
  ) {
    this.children = size === BRICK_SIZE ? NO_CHILDREN : NO_CHILDREN.concat(EIGHT_GAPS);
  }

  contains(x: number, y: number, z: number): boolean {
    return ((x - this.x) | (y - this.y) | (z - this.z)) >>> 0 < this.size;
  }

  childIndex(x: number, y: number, z: number): number {
    const half = this.size >> 1;
    return (x - this.x < half ? 0 : 1) | (y - this.y < half ? 0 : 2) | (z - this.z < half ? 0 : 4);
  }

  overlaps({ min, max }: Box): boolean {
    const inX = min[0] < this.maxX && max[0] > this.minX;
    return inX && min[1] < this.maxY && max[1] > this.minY && min[2] < this.maxZ && max[2] > this.minZ;
  }
}

const NO_CHILDREN: (GridNode | undefined)[] = [];
const EIGHT_GAPS = Array.from({ length: 8 }, () => undefined);

/**
 * One bit for each voxel of an endless world, as an octree of bricks. Only bricks with a set bit are stored, so
 * memory follows the contents. Boxes have whole numbers, and bits are set only within 2²⁶ voxels of the origin.
 */
export class BitGrid {
  root: GridNode | undefined = undefined;
  /** Grows with every change. */
  version = 0;
  /** The memory that the bricks and the tree hold. */
  bytes = 0;
  /** The brick that `get` read last. */
  private recent: GridNode | undefined = undefined;

  get(x: number, y: number, z: number): boolean {
    const brick = this.recent?.contains(x, y, z) ? this.recent : (this.recent = this.brickAt(x, y, z));
    return brick !== undefined && ((brick.rows[(y & 31) + 32 * (z & 31)] >>> x) & 1) === 1;
  }

  brickAt(x: number, y: number, z: number): GridNode | undefined {
    let node = this.root?.contains(x, y, z) ? this.root : undefined;
    while (node !== undefined && node.size > BRICK_SIZE) node = node.children[node.childIndex(x, y, z)];
    return node;
  }

  /** The stored bricks, or those that may have a set bit in a box. A change to a brick replaces its node. */
  bricks(box?: Box): GridNode[] {
    const found: GridNode[] = [];
    const visit = (node: GridNode | undefined): void => {
      if (!node || (box && !node.overlaps(box))) return;
      if (node.size === BRICK_SIZE) found.push(node);
      else node.children.forEach(visit);
    };
    visit(this.root);
    return found;
  }

  rowsAlongZ(brick: GridNode): Int32Array {
    if (brick.rows === FULL_ROWS) return FULL_ROWS;
    if (brick.transposed) return brick.transposed;
    const rows = (brick.transposed = brick.rows.slice());
    for (let y = 0; y < 32; y++) transposeBits(rows, y, 32);
    this.bytes += rows.byteLength;
    return rows;
  }

  /** Whether any bit in a box is set. The box may be infinite. */
  some(box: Box, node = this.root): boolean {
    if (!node?.overlaps(box)) return false;
    if (node.size === BRICK_SIZE) return node.rows === FULL_ROWS || brickHas(node, box, 0);
    for (const child of node.children) if (child && this.some(box, child)) return true;
    return false;
  }

  /** Whether every bit in a box is set. */
  every(box: Box): boolean {
    const { min, max } = box;
    for (let z = min[2] & -32; z < max[2]; z += 32)
      for (let y = min[1] & -32; y < max[1]; y += 32)
        for (let x = min[0] & -32; x < max[0]; x += 32) {
          const brick = this.brickAt(x, y, z);
          if (!brick || (brick.rows !== FULL_ROWS && brickHas(brick, box, -1))) return false;
        }
    return true;
  }

  /** Sets or clears the bits of a box. Clearing visits only stored bricks, so that box may be infinite. */
  fill(box: Box, value: boolean): void {
    if (isEmptyBox(box)) return;
    const fillBrick = (x: number, y: number, z: number): void => {
      if (value && this.brickAt(x, y, z)?.rows === FULL_ROWS) return;
      const rows = this.rowsToChange(x, y, z);
      fillRows(rows, partOf(box, x, y, z), value ? -1 : 0);
      this.store(x, y, z, rows);
    };
    if (value) forEachBrickIn(box, fillBrick);
    else for (const { x, y, z } of this.bricks(box)) fillBrick(x, y, z);
  }

  /** Sets the bits of a box where `values` is not zero, and clears the others. They run x fastest, then y, then z. */
  write(box: Box, values: ArrayLike<number>): void {
    if (isEmptyBox(box)) return;
    const { min, max } = box;
    const width = max[0] - min[0];
    const area = width * (max[1] - min[1]);
    forEachBrickIn(box, (x, y, z) => {
      const rows = this.rowsToChange(x, y, z);
      packRows(
        rows,
        partOf(box, x, y, z),
        values,
        x - min[0] + (y - min[1]) * width + (z - min[2]) * area,
        width,
        area,
      );
      this.store(x, y, z, rows);
    });
  }

  /** Makes `rows` the contents of the brick with this low corner. The grid keeps the array. */
  store(x: number, y: number, z: number, rows: Int32Array | undefined): void {
    const brick = rows && makeBrick(x, y, z, rows);
    this.version++;
    this.recent = undefined;
    let root = this.root;
    while (brick && root && !root.contains(x, y, z)) root = this.parentToward(root, x, y, z);
    if (!root || root.contains(x, y, z)) root = this.replace(root, root?.size ?? BRICK_SIZE, x, y, z, brick);
    for (let only; root && (only = onlyChild(root)); root = only) this.bytes -= NODE_BYTES;
    this.root = root;
  }

  private rowsToChange(x: number, y: number, z: number): Int32Array {
    const rows = this.brickAt(x, y, z)?.rows;
    return rows === FULL_ROWS ? rows.slice() : (rows ?? new Int32Array(BRICK_ROWS));
  }

  /** Makes a node of twice the size that holds `node` and extends towards a point. */
  private parentToward(node: GridNode, x: number, y: number, z: number): GridNode {
    const { size } = node;
    const corner = (own: number, target: number): number => (target < own ? own - size : own);
    const parent = new GridNode(corner(node.x, x), corner(node.y, y), corner(node.z, z), 2 * size);
    parent.children[parent.childIndex(node.x, node.y, node.z)] = node;
    this.bytes += NODE_BYTES;
    measureChildren(parent);
    return parent;
  }

  /** Puts a brick, or none, into a subtree. Returns the subtree, or nothing once it is empty. */
  private replace(
    node: GridNode | undefined,
    size: number,
    x: number,
    y: number,
    z: number,
    brick: GridNode | undefined,
  ): GridNode | undefined {
    if (size === BRICK_SIZE) {
      this.bytes += brickBytes(brick) - brickBytes(node);
      return brick;
    }
    if (!node) return undefined;
    const index = node.childIndex(x, y, z);
    const half = size >> 1;
    let child = node.children[index];
    if (!child && brick && half > BRICK_SIZE) {
      const corner = (own: number, bit: number): number => (index & bit ? own + half : own);
      child = new GridNode(corner(node.x, 1), corner(node.y, 2), corner(node.z, 4), half);
      this.bytes += NODE_BYTES;
    }
    node.children[index] = this.replace(child, half, x, y, z, brick);
    if (measureChildren(node)) return node;
    this.bytes -= NODE_BYTES;
    return undefined;
  }
}

function forEachBrickIn({ min, max }: Box, visit: (x: number, y: number, z: number) => void): void {
  for (let z = min[2] & -32; z < max[2]; z += 32)
    for (let y = min[1] & -32; y < max[1]; y += 32) for (let x = min[0] & -32; x < max[0]; x += 32) visit(x, y, z);
}

const PART = new Int32Array(6);

/** The part of a box that lies in a brick, measured from the brick's corner. The result is reused. */
export function partOf({ min, max }: Box, x: number, y: number, z: number): Int32Array {
  for (let axis = 0; axis < 3; axis++) {
    const corner = axis === 0 ? x : axis === 1 ? y : z;
    PART[axis] = Math.max(min[axis] - corner, 0);
    PART[axis + 3] = Math.min(max[axis] - corner, BRICK_SIZE);
  }
  return PART;
}

function fillRows(rows: Int32Array, part: Int32Array, word: number): void {
  const columns = rangeBits(part[0], part[3], 0);
  for (let z = part[2]; z < part[5]; z++)
    for (let row = part[1] + 32 * z, end = part[4] + 32 * z; row < end; row++)
      rows[row] = (rows[row] & ~columns) | (word & columns);
}

/** `first` is where the voxel at the brick's corner would be in `values`. */
function packRows(
  rows: Int32Array,
  part: Int32Array,
  values: ArrayLike<number>,
  first: number,
  width: number,
  area: number,
): void {
  const kept = ~rangeBits(part[0], part[3], 0);
  for (let z = part[2]; z < part[5]; z++)
    for (let y = part[1]; y < part[4]; y++)
      rows[y + 32 * z] =
        (rows[y + 32 * z] & kept) | packRow(values, (first + y * width + z * area) | 0, part[0], part[3]);
}

function packRow(values: ArrayLike<number>, start: number, from: number, to: number): number {
  let word = 0;
  for (let x = from; x < to; x++) if (values[start + x]) word |= 1 << x;
  return word;
}

/** Whether a brick has a set bit (`flip` 0) or a clear bit (`flip` -1) within a box. */
function brickHas({ x, y, z, rows }: GridNode, box: Box, flip: number): boolean {
  const part = partOf(box, x, y, z);
  const columns = rangeBits(part[0], part[3], 0);
  for (let layer = part[2]; layer < part[5]; layer++)
    for (let row = part[1] + 32 * layer; row < part[4] + 32 * layer; row++)
      if (((rows[row] ^ flip) & columns) !== 0) return true;
  return false;
}

/** Makes a brick's node and finds its bounds. Rows with no set bit give none. */
function makeBrick(x: number, y: number, z: number, rows: Int32Array): GridNode | undefined {
  let everywhere = -1;
  let inX = 0;
  let inY = 0;
  let inZ = 0;
  for (let row = 0; row < BRICK_ROWS; row++) {
    const word = rows[row];
    everywhere &= word;
    if (word === 0) continue;
    inX |= word;
    inY |= 1 << row;
    inZ |= 1 << (row >> 5);
  }
  if (inX === 0) return undefined;
  const brick = new GridNode(x | 0, y | 0, z | 0, BRICK_SIZE, everywhere === -1 ? FULL_ROWS : rows);
  brick.minX = brick.x + lowestBit(inX);
  brick.minY = brick.y + lowestBit(inY);
  brick.minZ = brick.z + lowestBit(inZ);
  brick.maxX = brick.x + bitLength(inX);
  brick.maxY = brick.y + bitLength(inY);
  brick.maxZ = brick.z + bitLength(inZ);
  return brick;
}

/** Sets a node's bounds from its children's, and returns whether it has any children. */
function measureChildren(node: GridNode): boolean {
  let any = false;
  for (let index = 0; index < 8; index++) {
    const child = node.children[index];
    if (!child) continue;
    const sofar = any ? node : child;
    node.minX = Math.min(sofar.minX, child.minX);
    node.minY = Math.min(sofar.minY, child.minY);
    node.minZ = Math.min(sofar.minZ, child.minZ);
    node.maxX = Math.max(sofar.maxX, child.maxX);
    node.maxY = Math.max(sofar.maxY, child.maxY);
    node.maxZ = Math.max(sofar.maxZ, child.maxZ);
    any = true;
  }
  return any;
}

function onlyChild({ children }: GridNode): GridNode | undefined {
  const first = children.findIndex(Boolean);
  return first >= 0 && first === children.findLastIndex(Boolean) ? children[first] : undefined;
}

function brickBytes(brick: GridNode | undefined): number {
  if (!brick) return 0;
  return NODE_BYTES + (brick.rows === FULL_ROWS ? 0 : brick.rows.byteLength) + (brick.transposed?.byteLength ?? 0);
}
