import type { Hold } from '../../level/chunk-cache.js';
import type { Level } from '../../level/level.js';
import { type Box, growBox } from '../../voxels/box.js';
import { Backoff } from './backoff.js';
import { type Cluster, loadCost } from './clusters.js';
import { LoadBudget } from './load-budget.js';
import type { MeshWorkers } from './mesh-workers.js';
import type { MeshedPiece, Residency } from './residency.js';

/** The most loads under way at once: enough to hide a network's latency, and few enough to change course. */
export const LOADS_IN_FLIGHT = 256;

export const clusterCost = ({ box }: Cluster): number => (box ? loadCost(box) : 1);

/** Fetches PVS rows, and takes clusters from the pack through the workers into the vertex pools. */
export class Loader {
  readonly budget = new LoadBudget();
  /** The cost of the loads under way. */
  inFlight = 0;
  private readonly rows = new Map<number, Promise<void>>();
  private readonly backoff: Backoff<Cluster | number>;

  constructor(
    private readonly level: Level,
    private readonly workers: MeshWorkers,
    private readonly residency: Residency,
    private readonly signal: AbortSignal,
    now: () => number,
  ) {
    this.backoff = new Backoff(now);
  }

  /** False for a while after a cluster, or the row of a leaf, has failed. */
  mayTry(what: Cluster | number): boolean {
    return this.backoff.allows(what);
  }

  loadRow(leaf: number): Promise<void> {
    let loading = this.rows.get(leaf);
    if (!loading) {
      loading = this.backoff.watch(leaf, this.level.visibleFrom(leaf)).finally(() => this.rows.delete(leaf));
      this.rows.set(leaf, loading);
    }
    return loading;
  }

  /** An urgent load goes before the others when a frame's budget is short. */
  load(cluster: Cluster, urgent: boolean): Promise<void> {
    if (cluster.pieces) return Promise.resolve();
    if (!cluster.loading) {
      this.inFlight += clusterCost(cluster);
      cluster.loading = this.backoff.watch(cluster, this.run(cluster, urgent)).finally(() => {
        this.inFlight -= clusterCost(cluster);
        cluster.loading = undefined;
      });
    }
    return cluster.loading;
  }

  /** Keeps loaded what meshing a box reads. */
  holdAround(box: Box): Hold {
    return this.level.hold(growBox(box, 1));
  }

  /** Reads the voxels of every piece before it returns. */
  mesh(cluster: Cluster, keys: number[]): Promise<MeshedPiece[]> {
    return Promise.all(keys.map(async (key) => ({ key, mesh: await this.workers.mesh(cluster.pieceBox(key)) })));
  }

  private async run(cluster: Cluster, urgent: boolean): Promise<void> {
    const { box } = cluster;
    const hold = box && this.holdAround(box);
    try {
      await hold?.ready;
      await this.budget.spend(clusterCost(cluster), urgent);
      this.signal.throwIfAborted();
      const pieces = await this.mesh(cluster, box ? this.level.chunkKeysNear(box) : []);
      this.signal.throwIfAborted();
      this.residency.load(cluster, pieces);
    } finally {
      hold?.release();
    }
  }
}
