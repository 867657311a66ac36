import type { Hold } from '../../level/chunk-cache.js';
import type { Level } from '../../level/level.js';
import { type Box, boxesOverlap, growBox } from '../../voxels/box.js';
import { Backoff } from './backoff.js';
import type { Cluster } from './clusters.js';
import { LoadBudget } from './load-budget.js';
import type { MeshWorkers, Meshed } from './mesh-workers.js';
import type { MeshedOccluders } from './meshed-occluders.js';
import type { Residency } from './residency.js';

/** The most loads under way at once: enough to hide a network's latency, and few enough to change course. */
export const LOADS_IN_FLIGHT = 256;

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
    private readonly occluders: MeshedOccluders,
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
      loading = this.backoff.watch(leaf, this.level.loadRow(leaf)).finally(() => this.rows.delete(leaf));
      this.rows.set(leaf, loading);
    }
    return loading;
  }

  /** An urgent load goes before the others when a frame's budget is short. */
  load(cluster: Cluster, urgent: boolean): Promise<void> {
    if (cluster.pieces) return Promise.resolve();
    cluster.urgent ||= urgent;
    if (!cluster.loading) {
      this.inFlight += cluster.cost;
      cluster.loading = this.backoff.watch(cluster, this.run(cluster)).finally(() => {
        this.inFlight -= cluster.cost;
        cluster.loading = undefined;
        cluster.urgent = false;
      });
    }
    return cluster.loading;
  }

  /** Keeps loaded what meshing a box reads. */
  holdAround(box: Box): Hold {
    return this.level.hold(growBox(box, 1));
  }

  private async run(cluster: Cluster): Promise<void> {
    const { signal, occluders } = this;
    const { box } = cluster;
    let hold = this.holdIfNeeded(box);
    occluders.retain(cluster.chunks);
    try {
      const meshed = box && (await this.mesh(cluster, box, hold));
      const land = (): boolean => {
        signal.throwIfAborted();
        // An edit or a reader may have come meanwhile.
        if (!hold && (hold = this.holdIfNeeded(box))) return false;
        this.residency.load(cluster, meshed?.pieces ?? [], hold ? undefined : meshed?.opacity);
        return true;
      };
      do await hold?.ready;
      while (!(await this.budget.spend(cluster, land)));
    } finally {
      hold?.release();
      occluders.release(cluster.chunks);
    }
  }

  /** Fetching and decoding are most of a load's work, so workers do those too where they can. */
  private async mesh(cluster: Cluster, box: Box, hold: Hold | undefined): Promise<Meshed | undefined> {
    const { level, workers } = this;
    const { fetcher } = level;
    const { chunks } = cluster;
    if (hold && level.isEdited(growBox(box, 1))) {
      await hold.ready;
      return workers.meshLoaded(cluster, level.chunkKeysNear(box));
    }
    const opacityOf = chunks.filter((key) => !this.occluders.has(key));
    const meshed =
      fetcher &&
      (await workers.meshBaked(
        box,
        chunks.map((key) => [key, fetcher.refOf(key)]),
        opacityOf,
      ));
    return meshed ?? workers.meshBaked(box, await level.readBlocks(growBox(box, 1)), opacityOf);
  }

  private holdIfNeeded(box: Box | undefined): Hold | undefined {
    if (!box) return undefined;
    const { doors, bakedLight } = this.level.content;
    const lightsDoor = !bakedLight && doors.some((door) => boxesOverlap(door, box));
    const needed = lightsDoor || this.voxelReaders.size > 0 || this.level.isEdited(growBox(box, 1));
    return needed ? this.holdAround(box) : undefined;
  }
}
