import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';
import { type Box, growBox, vec3 } from '../../voxels/box.js';

/** Gives a flat box some volume, and puts one that ends on a leaf's border in the leaf beyond as well. */
const MARGIN = 1 / 256;

/** The cell size of the finest grid. Each further grid has cells twice as large. */
const FINEST_CELL = 32;

/** Lists are cached for this many leaves besides those of the widest view. */
const SPARE_LISTS = 4096;

interface Entry<Item> {
  readonly item: Item;
  /** The box: its low corner, then its high corner. */
  readonly edges: number[];
  readonly grid: number;
  readonly cell: number;
  /** The number of the last search that met it. */
  search: number;
}

/** Cells that are 1,024 apart share a key, which only adds candidates to a search. */
const cellKey = (x: number, y: number, z: number): number => ((x & 1023) << 20) | ((y & 1023) << 10) | (z & 1023);

/**
 * Finds boxes by place or by leaf. Each is stored once, by its low corner, in the finest hashed grid whose cells are
 * larger than it. A leaf's list is made when it is first asked for, so time and memory follow what is near.
 */
export class SpatialIndex<Item> {
  private readonly entries = new Map<Item, Entry<Item>>();
  private readonly grids: Map<number, Entry<Item>[]>[] = [];
  private readonly lists = new Map<number, Entry<Item>[]>();
  private widestView = 0;
  private search = 0;

  constructor(private readonly tree: LeafTree) {}

  get size(): number {
    return this.entries.size;
  }

  /** Adds an item, or moves it. */
  set(item: Item, box: Box): void {
    this.delete(item);
    const { min, max } = growBox(box, MARGIN);
    const longest = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
    const grid = Math.max(0, Math.ceil(Math.log2(longest / FINEST_CELL)));
    const cell = cellKey(...vec3((axis) => Math.floor(min[axis] / (FINEST_CELL * 2 ** grid))));
    const entry = { item, edges: min.concat(max), grid, cell, search: 0 };
    const cells = (this.grids[grid] ??= new Map());
    if (!cells.get(cell)?.push(entry)) cells.set(cell, [entry]);
    this.entries.set(item, entry);
    this.invalidate(entry);
  }

  delete(item: Item): void {
    const entry = this.entries.get(item);
    if (!entry) return;
    const cells = this.grids[entry.grid];
    const neighbours = cells.get(entry.cell)!;
    neighbours.splice(neighbours.indexOf(entry), 1);
    if (neighbours.length === 0) cells.delete(entry.cell);
    this.entries.delete(item);
    this.invalidate(entry);
  }

  /** Whether an item touches one of the leaves. */
  touches(item: Item, leaves: ReadonlySet<number>): boolean {
    return this.tree.someLeafIn(this.entries.get(item)!.edges, (leaf) => leaves.has(leaf));
  }

  overlapping(box: Box): Item[] {
    return this.find(box).map(({ item }) => item);
  }

  inLeaf(leaf: number): Item[] {
    return this.size === 0 ? [] : this.listOf(leaf).map(({ item }) => item);
  }

  /** Fills `into` with the items in the visible leaves. Unless `testsBoxes` is false, each must also be visible itself. */
  collect(visible: VisibleLeaves, into: Item[], testsBoxes = true): Item[] {
    const search = ++this.search;
    let count = 0;
    this.widestView = Math.max(this.widestView, visible.count);
    for (let at = 0; at < visible.count && this.size > 0; at++)
      for (const entry of this.listOf(visible.leaves[at])) {
        if (entry.search === search) continue;
        entry.search = search;
        const { edges } = entry;
        if (!testsBoxes || visible.seesBox(edges[0], edges[1], edges[2], edges[3], edges[4], edges[5]))
          into[count++] = entry.item;
      }
    into.length = count;
    return into;
  }

  private listOf(leaf: number): Entry<Item>[] {
    let list = this.lists.get(leaf);
    if (list) return list;
    if (this.lists.size > this.widestView + SPARE_LISTS) this.lists.clear();
    this.lists.set(leaf, (list = this.find(this.tree.box(leaf))));
    return list;
  }

  private invalidate({ edges }: Entry<Item>): void {
    if (this.lists.size === 0) return;
    this.tree.someLeafIn(edges, (leaf) => {
      this.lists.delete(leaf);
      return false;
    });
  }

  private find({ min, max }: Box): Entry<Item>[] {
    const found: Entry<Item>[] = [];
    const add = (entries: Entry<Item>[] = []): void => {
      for (const entry of entries) {
        let overlaps = true;
        for (let axis = 0; axis < 3; axis++)
          overlaps &&= entry.edges[axis] < max[axis] && entry.edges[axis + 3] > min[axis];
        if (overlaps) found.push(entry);
      }
    };
    this.grids.forEach((cells, grid) => {
      // A box may reach in from the cell below.
      const [x0, y0, z0] = vec3((axis) => Math.floor(min[axis] / (FINEST_CELL * 2 ** grid)) - 1);
      const [x1, y1, z1] = vec3((axis) => Math.floor(max[axis] / (FINEST_CELL * 2 ** grid)));
      if ((x1 - x0 + 1) * (y1 - y0 + 1) * (z1 - z0 + 1) > Math.min(cells.size, 1024)) return cells.forEach(add);
      for (let x = x0; x <= x1; x++)
        for (let y = y0; y <= y1; y++) for (let z = z0; z <= z1; z++) add(cells.get(cellKey(x, y, z)));
    });
    return found;
  }
}
