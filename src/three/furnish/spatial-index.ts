import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';
import { type Box, growBox, vec3 } from '../../voxels/box.js';

/** Gives a flat box some volume, and puts one that ends on a leaf's border in the leaf beyond as well. */
const MARGIN = 1 / 256;

/** The cell size of the finest grid. Each further grid has cells twice as large. */
const FINEST_CELL = 16;

/** Lists are cached for this many leaves besides those of the widest view. */
const SPARE_LISTS = 4096;

/** The low corner of a box, and then its high corner. */
type Edges = number[];

const overlap = (a: Edges, b: Edges): boolean =>
  a[0] < b[3] && a[3] > b[0] && a[2] < b[5] && a[5] > b[2] && a[1] < b[4] && a[4] > b[1];

const sees = (visible: VisibleLeaves, edges: Edges): boolean =>
  visible.seesBox(edges[0], edges[1], edges[2], edges[3], edges[4], edges[5]);

interface GridCell<Item> {
  readonly entries: Entry<Item>[];
  /** Holds every entry that it has had. */
  readonly edges: Edges;
}

interface Entry<Item> {
  readonly item: Item;
  readonly edges: Edges;
  readonly grid: number;
  readonly cell: number;
  /** The number of the last search that met it. */
  search: number;
}

/** Cells that are 1,024 apart share a key, which only adds candidates to a search. */
const cellKey = (x: number, y: number, z: number): number => ((x & 1023) << 20) | ((y & 1023) << 10) | (z & 1023);

/**
 * Finds boxes by place or by leaf. Each is stored once, by its low corner, in the finest hashed grid whose cells are
 * at least half its size. A leaf's list is made when it is first asked for, so time and memory follow what is near.
 */
export class SpatialIndex<Item> {
  private readonly entries = new Map<Item, Entry<Item>>();
  private readonly grids: Map<number, GridCell<Item>>[] = [];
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
    const grid = Math.max(0, Math.ceil(Math.log2(longest / (2 * FINEST_CELL))));
    const cell = cellKey(...vec3((axis) => Math.floor(min[axis] / (FINEST_CELL * 2 ** grid))));
    const entry = { item, edges: min.concat(max), grid, cell, search: 0 };
    const cells = (this.grids[grid] ??= new Map<number, GridCell<Item>>());
    if (!cells.has(cell)) cells.set(cell, { entries: [], edges: [...entry.edges] });
    const { entries, edges } = cells.get(cell)!;
    entries.push(entry);
    entry.edges.forEach((edge, at) => (edges[at] = (at < 3 ? Math.min : Math.max)(edges[at], edge)));
    this.entries.set(item, entry);
    this.invalidate(entry);
  }

  delete(item: Item): void {
    const entry = this.entries.get(item);
    if (!entry) return;
    const cells = this.grids[entry.grid];
    const neighbours = cells.get(entry.cell)!.entries;
    neighbours.splice(neighbours.indexOf(entry), 1);
    if (neighbours.length === 0) cells.delete(entry.cell);
    this.entries.delete(item);
    this.invalidate(entry);
  }

  /** Whether an item touches one of the leaves. */
  touches(item: Item, leaves: ReadonlySet<number>): boolean {
    return this.tree.someLeafIn(this.entries.get(item)!.edges, (leaf) => leaves.has(leaf));
  }

  /** With `visible`, this skips the cells of the grid in which nothing can be seen. */
  overlapping(box: Box, visible?: VisibleLeaves): Item[] {
    return this.find(box, visible).map(({ item }) => item);
  }

  inLeaf(leaf: number): Item[] {
    return this.size === 0 ? [] : this.listOf(leaf).map(({ item }) => item);
  }

  /** Fills `into` with the items that may be seen. */
  collect(visible: VisibleLeaves, into: Item[]): Item[] {
    const search = ++this.search;
    let count = 0;
    this.widestView = Math.max(this.widestView, visible.count);
    for (let at = 0; at < visible.count && this.size > 0; at++)
      for (const entry of this.listOf(visible.leaves[at])) {
        if (entry.search === search) continue;
        entry.search = search;
        if (sees(visible, entry.edges)) into[count++] = entry.item;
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

  private find({ min, max }: Box, visible?: VisibleLeaves): Entry<Item>[] {
    const found: Entry<Item>[] = [];
    const edges = min.concat(max);
    const add = (cell: GridCell<Item> | undefined): void => {
      if (!cell || !overlap(cell.edges, edges) || (visible && !sees(visible, cell.edges))) return;
      for (const entry of cell.entries) if (overlap(entry.edges, edges)) found.push(entry);
    };
    this.grids.forEach((cells, grid) => {
      // A box may reach in from two cells below.
      const [x0, y0, z0] = vec3((axis) => Math.floor(min[axis] / (FINEST_CELL * 2 ** grid)) - 2);
      const [x1, y1, z1] = vec3((axis) => Math.floor(max[axis] / (FINEST_CELL * 2 ** grid)));
      if ((x1 - x0 + 1) * (y1 - y0 + 1) * (z1 - z0 + 1) > Math.min(cells.size, 1024)) return cells.forEach(add);
      for (let x = x0; x <= x1; x++)
        for (let y = y0; y <= y1; y++) for (let z = z0; z <= z1; z++) add(cells.get(cellKey(x, y, z)));
    });
    return found;
  }
}
