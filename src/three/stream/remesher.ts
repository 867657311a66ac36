import type { Hold } from '../../level/chunk-cache.js';
import type { Level } from '../../level/level.js';
import { type Box, growBox, intersectBox } from '../../voxels/box.js';
import { chunkKeysIn } from '../../voxels/chunk-store.js';
import { type Cluster, type Clusters, loadCost } from './clusters.js';
import type { Loader } from './loader.js';
import type { MeshWorkers } from './mesh-workers.js';
import type { MeshedOccluders } from './meshed-occluders.js';
import type { Residency } from './residency.js';

/** The keys of the pieces to mesh again, by cluster. */
type Work = Map<Cluster, Set<number>>;

interface Parts {
  level: Level;
  clusters: Clusters;
  loader: Loader;
  workers: MeshWorkers;
  residency: Residency;
  occluders: MeshedOccluders;
}

/**
 * Meshes again what has changed, one round at a time. A round reads all its voxels at one moment and swaps all its
 * meshes at another, so every frame shows the level as it once was. Edits go into the next round whole. New light
 * moves no face, so it can wait for the budget.
 */
export class Remesher {
  /** The round under way. */
  round: Promise<void> | undefined;
  private edits: Box[] = [];
  private readonly relit: Work = new Map();

  /** `loadRevealed` loads what can be seen once the level's edits are drawn. */
  constructor(
    private readonly parts: Parts,
    private readonly loadRevealed: () => Promise<void>,
  ) {}

  get hasWork(): boolean {
    return this.edits.length > 0 || this.relit.size > 0;
  }

  edit(box: Box): void {
    this.parts.occluders.beginEdit(box);
    this.edits.push(box);
  }

  relight(box: Box): void {
    this.addTouched(box, this.relit);
  }

  /** After a setting that shapes meshes has changed. */
  remesh(cluster: Cluster): void {
    if (cluster.box) addWork(this.relit, cluster, this.parts.level.chunkKeysNear(cluster.box));
  }

  /** Starts a round, unless one is under way or nothing may start yet. */
  start(): Promise<void> | undefined {
    if (this.round) return undefined;
    const work = this.takeRelit();
    if (work.size === 0 && this.edits.length === 0) return undefined;
    return (this.round = this.run(work).finally(() => (this.round = undefined)));
  }

  /** Resolves once all that has changed so far is in the meshes. The budget must be lifted. */
  async flush(): Promise<void> {
    await this.round;
    await (this.start() ?? this.round);
  }

  private takeRelit(): Work {
    const work: Work = new Map();
    for (const [cluster, keys] of this.relit) {
      const cost = [...keys].reduce((sum, key) => sum + loadCost(cluster.pieceBox(key)), 0);
      if (!this.parts.loader.budget.trySpend(cost)) break;
      this.relit.delete(cluster);
      work.set(cluster, keys);
    }
    return work;
  }

  private async run(work: Work): Promise<void> {
    const { loader, workers, residency, occluders } = this.parts;
    const edits: Box[] = [];
    const edited: Work = new Map();
    const holds = new Map<Cluster, Hold>();
    try {
      // Edits that land while chunks load would show in some pieces and not in others, so they join the round.
      do {
        for (const box of this.edits.splice(0)) {
          edits.push(box);
          this.addTouched(box, edited);
        }
        for (const [cluster, keys] of edited) addWork(work, cluster, keys);
        for (const cluster of work.keys())
          if (cluster.box && !holds.has(cluster)) holds.set(cluster, loader.holdAround(cluster.box));
        await Promise.all([...holds].flatMap(([cluster, hold]) => [hold.ready, cluster.loading ?? hold.ready]));
      } while (this.edits.length > 0);

      const resident = [...work].filter(([cluster]) => cluster.pieces);
      const before = resident.map(([cluster]) => cluster.pieces);
      const [meshed] = await Promise.all([
        Promise.all(resident.map(([cluster, keys]) => workers.meshLoaded(cluster, [...keys]))),
        edits.length > 0 && this.loadRevealed(),
      ]);

      resident.forEach(([cluster], at) => {
        if (cluster.pieces === before[at]) for (const piece of meshed[at].pieces) residency.replace(cluster, piece);
      });
      occluders.endEdits(edits);
      for (const cluster of edited.keys()) if (cluster.pieces) residency.emit('edit', cluster);
    } catch (error) {
      this.edits = [...edits, ...this.edits];
      for (const [cluster, keys] of work) if (!edited.has(cluster)) addWork(this.relit, cluster, keys);
      throw error;
    } finally {
      for (const hold of holds.values()) hold.release();
    }
  }

  /** A voxel shapes and shades the faces of its neighbours too. */
  private addTouched(box: Box, work: Work): void {
    const touched = growBox(box, 1);
    for (const cluster of this.parts.clusters.overlapping(touched))
      if (cluster.box && (cluster.pieces || cluster.loading))
        addWork(work, cluster, chunkKeysIn(intersectBox(touched, cluster.box)));
  }
}

function addWork(work: Work, cluster: Cluster, keys: Iterable<number>): void {
  work.set(cluster, new Set([...(work.get(cluster) ?? []), ...keys]));
}
