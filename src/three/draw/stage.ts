import { Object3D } from 'three';
import { comparePieces } from '../../mesh/translucent-order.js';
import { SIDES } from '../../voxels/materials.js';
import type { VoxelMaterials } from '../material/voxel-materials.js';
import { ALL_SIDES } from '../sight/sight.js';
import type { Cluster } from '../stream/clusters.js';
import type { Demand } from '../stream/demand.js';
import type { Streamer } from '../stream/streamer.js';
import type { WorldSettings } from '../world-settings.js';
import { Batch } from './batch.js';
import type { PooledMesh } from './pooled-mesh.js';
import { StandIns } from './stand-ins.js';
import type { VertexPool } from './vertex-pool.js';

/** Batches take their layers and their shadow flags from it. */
export interface StageOwner extends Object3D {
  readonly materials: VoxelMaterials;
  readonly settings: WorldSettings;
}

/** What one render pass draws: one batch for each vertex pool. */
export class Stage extends Object3D {
  private readonly batches: Batch[] = [];
  private readonly translucent: PooledMesh[] = [];
  private standIns: StandIns | undefined;
  private sightVersion = -1;
  private residencyVersion = -1;
  private sorted = false;

  constructor(
    private readonly world: StageOwner,
    private readonly streamer: Streamer,
    private readonly demand: Demand,
    private readonly shadow: boolean,
  ) {
    super();
    this.matrixAutoUpdate = false;
  }

  get triangles(): number {
    return this.batches.reduce((sum, { length }) => sum + length, 0) / 3;
  }

  /** Brings the batches up to date with the pass's sight. */
  fill(): void {
    const { world, shadow } = this;
    const { residency } = this.streamer;
    const { sight } = this.demand;
    const sorted = world.settings.sortTranslucent;
    if (this.sightVersion !== sight.version || this.residencyVersion !== residency.version || this.sorted !== sorted) {
      this.sightVersion = sight.version;
      this.residencyVersion = residency.version;
      this.sorted = sorted;
      this.refill();
    }
    for (const batch of this.batches) {
      batch.castShadow = world.castShadow && batch.pool.kind === 'opaque';
      batch.receiveShadow = world.receiveShadow;
    }
    this.coverMissing(shadow && world.castShadow && this.demand.missingLeaves.length > 0);
  }

  override dispose(): void {
    for (const batch of this.batches) batch.dispose();
    this.standIns?.dispose();
    super.dispose();
  }

  private refill(): void {
    const { batches, streamer } = this;
    const { leaves, count } = this.demand.sight;
    const pools = streamer.residency.pools.all;
    while (batches.length < pools.length) batches.push(this.addBatch(pools[batches.length]));
    for (const batch of batches) batch.begin();
    this.translucent.length = 0;
    for (let at = 0; at < count; at++) {
      const clusters = streamer.clusters.peek(leaves[at]);
      if (clusters) for (const cluster of clusters) this.pushCluster(cluster);
    }
    this.pushTranslucent();
    for (const batch of batches) batch.end();
  }

  private pushCluster({ pieces }: Cluster): void {
    if (!pieces) return;
    const { sight } = this.demand;
    for (const { mesh } of pieces) {
      if (!sight.sees(mesh.bounds)) continue;
      if (mesh.pool.kind === 'opaque') this.pushOpaque(mesh);
      else if (!this.shadow) this.translucent.push(mesh);
    }
  }

  private pushOpaque(mesh: PooledMesh): void {
    const { sight } = this.demand;
    const facing = sight.mode === 'full' ? sight.facingSides(mesh.bounds) : ALL_SIDES;
    const batch = this.batchFor(mesh);
    for (let side = 0; side < SIDES.length; side++) if ((facing >> side) & 1) batch.push(mesh.sides[side]);
  }

  private pushTranslucent(): void {
    const [view] = this.demand.sight.views;
    if (this.sorted) this.translucent.sort(this.farToNear);
    for (const mesh of this.translucent)
      this.batchFor(mesh).push(this.sorted ? mesh.sortedFor(view) : mesh.translucent);
  }

  private readonly farToNear = (a: PooledMesh, b: PooledMesh): number =>
    comparePieces(this.streamer.level.tree, this.demand.sight.views[0], a.box, b.box);

  private batchFor({ pool }: PooledMesh): Batch {
    return this.batches[this.streamer.residency.pools.all.indexOf(pool)];
  }

  private addBatch(pool: VertexPool): Batch {
    const { materials, layers } = this.world;
    const batch = new Batch(pool);
    materials.applyTo(batch, pool.kind);
    batch.layers = layers;
    batch.onBeforeRender = (renderer) => materials.useRenderer(renderer);
    // A batch has no one distance to sort by. Drawn first, glass never tints what is in front of it.
    if (pool.kind === 'translucent') batch.renderOrder = -1;
    this.add(batch);
    return batch;
  }

  private coverMissing(wanted: boolean): void {
    if (wanted && !this.standIns) {
      this.add((this.standIns = new StandIns(this.streamer.level.tree)));
      this.standIns.layers = this.world.layers;
    }
    if (this.standIns) this.standIns.visible = wanted;
    if (wanted) this.standIns?.cover(this.demand);
  }
}
