import type { Hold } from '../level/chunk-cache.js';
import type { Level } from '../level/level.js';
import { type Box, growBox, intersectBox } from '../voxels/box.js';
import { chunkKeysIn } from '../voxels/chunk-store.js';
import { type MeshSink, holdAround } from './cell-loader.js';
import { type Cell, loadCost } from './cell.js';
import type { Cells } from './cells.js';
import type { DrawnOccluders } from './drawn-occluders.js';
import type { MeshWorkers, Meshed } from './mesh-workers.js';
import { requestFor } from './request.js';
import type { Scheduler } from './scheduler.js';
import { Tile } from './tile.js';

/** Maps cells to the keys of their pieces that must be meshed again. */
type DirtyPieces = Map<Cell, Set<number>>;

interface RemesherOptions {
  level: Level;
  cells: Cells;
  scheduler: Scheduler;
  workers: MeshWorkers;
  occluders: DrawnOccluders;
  meshes: MeshSink;
  signal: AbortSignal;
  /** Loads what will be visible once the level's edits are drawn. */
  loadRevealed(): Promise<void>;
  /** Called for each cell whose new meshes show an edit. Its voxels are loaded during the call. */
  onEdited(cell: Cell): void;
}

/**
 * Meshes changed pieces again, one round at a time. A round reads all its voxels at one moment and swaps all its meshes
 * at another, so every frame shows the level as it once was. All waiting edits go into the next round. New light moves
 * no face, so it only shades the meshes again, and can wait for the frame's budget.
 */
export class Remesher {
  private round: Promise<void> | undefined;
  private edits: Box[] = [];
  private readonly relit: DirtyPieces = new Map();
  /** The pieces in `relit` whose quads change too, because `maxHeight` has moved. */
  private readonly recut: DirtyPieces = new Map();

  constructor(private readonly options: RemesherOptions) {}

  get hasWork(): boolean {
    return this.edits.length > 0 || this.relit.size > 0;
  }

  markEdited(box: Box): void {
    this.options.occluders.beginEdit(box);
    this.edits.push(box);
  }

  markRelit(box: Box): void {
    this.addTouched(box, this.relit);
  }

  /** Marks every piece, after a setting that shades faces has changed. */
  markAll(): void {
    const { level, scheduler } = this.options;
    for (const cell of scheduler.residentOrInFlight())
      if (cell.box || cell instanceof Tile) mark(this.relit, cell, cell.box ? level.chunkKeysNear(cell.box) : []);
  }

  /** Marks the pieces between two heights, after `maxHeight` has moved from one to the other. */
  markBetween(...heights: [number, number]): void {
    const { min, max } = this.options.level.bounds;
    const [low, high] = [Math.max(min[1], Math.min(...heights)), Math.min(max[1], Math.max(...heights))];
    if (low >= high) return;
    const box: Box = { min: [min[0], low, min[2]], max: [max[0], high, max[2]] };
    for (const dirty of [this.relit, this.recut]) this.addTouched(box, dirty);
  }

  /** Starts a round and returns it, unless one is under way or there is nothing that the budget allows. */
  start(ignoresBudget = false): Promise<void> | undefined {
    if (this.round) return undefined;
    const dirty = this.takeRelit(ignoresBudget);
    if (dirty.size === 0 && this.edits.length === 0) return undefined;
    return (this.round = this.run(dirty).finally(() => (this.round = undefined)));
  }

  /** Resolves once the meshes show every change so far. It needs no frames. */
  async flush(): Promise<void> {
    while (this.round) await this.round;
    await this.start(true);
  }

  private takeRelit(ignoresBudget: boolean): DirtyPieces {
    const dirty: DirtyPieces = new Map();
    for (const [cell, keys] of this.relit) {
      const cost = [...keys].reduce((sum, key) => sum + loadCost(cell.pieceBox(key)), 0);
      if (!ignoresBudget && !this.options.scheduler.spendUploads(cost)) break;
      this.relit.delete(cell);
      dirty.set(cell, keys);
    }
    return dirty;
  }

  private async run(dirty: DirtyPieces): Promise<void> {
    const { level, scheduler, workers, occluders, meshes, signal } = this.options;
    const edits: Box[] = [];
    const edited: DirtyPieces = new Map();
    const holds = new Map<Cell, Hold>();
    const recut: DirtyPieces = new Map([...this.recut].filter(([cell]) => dirty.has(cell)));
    for (const cell of recut.keys()) this.recut.delete(cell);
    try {
      // An edit that arrives while voxels load would show in some pieces and not in others, so it joins the round.
      do {
        for (const box of this.edits.splice(0)) {
          edits.push(box);
          this.addTouched(box, edited);
        }
        for (const [cell, keys] of edited) mark(dirty, cell, keys);
        for (const cell of dirty.keys()) if (cell.box && !holds.has(cell)) holds.set(cell, holdAround(level, cell.box));
        // A cell in flight may have been meshed from older voxels.
        const inFlight = [...dirty.keys()].filter((cell) => cell.isInFlight);
        const loading = Array.from(holds.values(), ({ ready }) => ready);
        await Promise.all([...loading, scheduler.wait(requestFor(inFlight, Infinity), signal)]);
      } while (this.edits.length > 0);

      const resident = [...dirty].filter(([cell]) => cell.isResident);
      const uploads = resident.map(([cell]) => cell.uploads);
      const remesh = ([cell, keys]: [Cell, Set<number>]): Promise<Meshed> =>
        cell instanceof Tile
          ? workers.meshTile(cell)
          : workers.meshLoaded(cell, [...keys], (key) =>
              edited.get(cell)?.has(key) || recut.get(cell)?.has(key) ? undefined : meshes.shapeOf(cell, key),
            );
      const [meshed] = await Promise.all([
        Promise.all(resident.map(remesh)),
        edits.length > 0 && this.options.loadRevealed(),
      ]);

      resident.forEach(([cell], at) => {
        if (cell.isResident && cell.uploads === uploads[at])
          scheduler.resize(cell, meshes.put(cell, meshed[at].pieces));
      });
      occluders.endEdits(edits);
      for (const cell of edited.keys()) if (cell.isResident) this.options.onEdited(cell);
    } catch (error) {
      this.edits = [...edits, ...this.edits];
      for (const [cell, keys] of dirty) if (!edited.has(cell)) mark(this.relit, cell, keys);
      for (const [cell, keys] of recut) mark(this.recut, cell, keys);
      throw error;
    } finally {
      for (const hold of holds.values()) hold.release();
    }
  }

  /** A voxel shapes and shades the faces of its neighbours too, so the box is grown by one. */
  private addTouched(box: Box, dirty: DirtyPieces): void {
    const touched = growBox(box, 1);
    for (const cell of this.options.cells.overlapping(touched))
      if (cell.box && hasMesh(cell)) mark(dirty, cell, chunkKeysIn(intersectBox(touched, cell.box)));
  }
}

const hasMesh = (cell: Cell): boolean => cell.isResident || cell.isInFlight;

function mark(dirty: DirtyPieces, cell: Cell, keys: Iterable<number>): void {
  dirty.set(cell, new Set([...(dirty.get(cell) ?? []), ...keys]));
}
