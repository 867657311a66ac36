import type { Hold } from '../../level/chunk-cache.js';
import type { Level } from '../../level/level.js';
import { type Box, boxesOverlap, growBox } from '../../voxels/box.js';
import { Backoff } from './backoff.js';
import { type Cluster, loadCost } from './clusters.js';
import { LoadBudget } from './load-budget.js';
import type { MeshWorkers, Meshed } from './mesh-workers.js';
import type { MeshedPiece, Residency } from './residency.js';

/** The most loads under way at once: enough to hide a network's latency, and few enough to change course. */
export const LOADS_IN_FLIGHT = 256;

export const clusterCost = ({ box }: Cluster): number => (box ? loadCost(box) : 1);

/** Fetches PVS rows, and takes clusters from the pack through the workers into the vertex pools. */
export class Loader {
  readonly budget = new LoadBudget();
  /** The cost of the loads under way. */
  inFlight = 0;
  /** While there are any, the voxels in and around a cluster are loaded when it becomes resident. */
  readonly voxelReaders = new Set<object>();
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

  /** Decoding is most of a load's work, so a worker does it, unless this thread must have the voxels anyway. */
  private async run(cluster: Cluster, urgent: boolean): Promise<void> {
    const { level, signal } = this;
    const { box } = cluster;
    let hold = this.holdIfNeeded(box);
    // A door takes its light from its doorway when the cluster arrives.
    const doorways = level.content.doors.flatMap((door) => (box && boxesOverlap(door, box) ? level.hold(door) : []));
    try {
      const blocks = await (hold?.ready ?? (box && level.readBlocks(growBox(box, 1))));
      for (const { ready } of doorways) await ready;
      await this.budget.spend(clusterCost(cluster), urgent);
      signal.throwIfAborted();
      const keys = box ? level.chunkKeysNear(box) : [];
      const { pieces, opacity }: Meshed = blocks
        ? await this.workers.meshBlocks(cluster, keys, blocks)
        : { pieces: await this.mesh(cluster, keys) };
      // An edit or a reader may have come meanwhile.
      hold ??= this.holdIfNeeded(box);
      if (hold) await hold.ready;
      signal.throwIfAborted();
      this.residency.load(cluster, pieces, hold ? undefined : opacity);
    } finally {
      for (const held of [hold, ...doorways]) held?.release();
    }
  }

  /** Whoever waits for a load may go on to query or edit what it shows. */
  private holdIfNeeded(box: Box | undefined): Hold | undefined {
    const needed = box && (this.budget.lifted || this.voxelReaders.size > 0 || this.level.isEdited(growBox(box, 1)));
    return needed ? this.holdAround(box) : undefined;
  }
}
