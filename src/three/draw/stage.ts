import { Object3D } from 'three';
import { comparePieces } from '../../mesh/translucent-order.js';
import { SIDES } from '../../voxels/materials.js';
import type { FaceKind, VoxelMaterials } from '../material/voxel-materials.js';
import { ALL_SIDES } from '../sight/sight.js';
import type { Cluster } from '../stream/clusters.js';
import type { Demand } from '../stream/demand.js';
import type { Streamer } from '../stream/streamer.js';
import type { WorldSettings } from '../world-settings.js';
import { Batch } from './batch.js';
import type { PooledMesh } from './pooled-mesh.js';
import { StandIns } from './stand-ins.js';

/** Batches take their layers and their shadow flags from it. */
export interface StageOwner extends Object3D {
  readonly materials: VoxelMaterials;
  readonly settings: WorldSettings;
}

/** What one render pass draws: for each vertex pool, one batch of opaque faces and one of translucent ones. */
export class Stage extends Object3D {
  private readonly batches: Record<FaceKind, Batch>[] = [];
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
    return this.batches.reduce((sum, { opaque, translucent }) => sum + opaque.length + translucent.length, 0) / 3;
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
    for (const { opaque, translucent } of this.batches) {
      opaque.castShadow = world.castShadow;
      opaque.receiveShadow = translucent.receiveShadow = world.receiveShadow;
    }
    this.coverMissing(shadow && world.castShadow && this.demand.missingLeaves.length > 0);
  }

  override dispose(): void {
    for (const batch of this.batches.flatMap(({ opaque, translucent }) => [opaque, translucent])) batch.dispose();
    this.standIns?.dispose();
    super.dispose();
  }

  private refill(): void {
    const { batches, streamer } = this;
    const { leaves, count } = this.demand.sight;
    while (batches.length < streamer.residency.pools.all.length)
      batches.push({ opaque: this.addBatch('opaque'), translucent: this.addBatch('translucent') });
    for (const { opaque, translucent } of batches) {
      opaque.begin();
      translucent.begin();
    }
    this.translucent.length = 0;
    for (let at = 0; at < count; at++) {
      const clusters = streamer.clusters.peek(leaves[at]);
      if (clusters) for (const cluster of clusters) this.pushCluster(cluster);
    }
    this.pushTranslucent();
    for (const { opaque, translucent } of batches) {
      opaque.end();
      translucent.end();
    }
  }

  private pushCluster({ pieces }: Cluster): void {
    if (!pieces) return;
    const { sight } = this.demand;
    for (const { mesh } of pieces) {
      if (!sight.sees(mesh.bounds)) continue;
      const facing = sight.mode === 'full' ? sight.facingSides(mesh.bounds) : ALL_SIDES;
      const { opaque } = this.batchesFor(mesh);
      for (let side = 0; side < SIDES.length; side++) if ((facing >> side) & 1) opaque.push(mesh.sides[side]);
      if (mesh.translucent.length > 0 && !this.shadow) this.translucent.push(mesh);
    }
  }

  private pushTranslucent(): void {
    const [view] = this.demand.sight.views;
    if (this.sorted) this.translucent.sort(this.farToNear);
    for (const mesh of this.translucent)
      this.batchesFor(mesh).translucent.push(this.sorted ? mesh.sortedFor(view) : mesh.translucent);
  }

  private readonly farToNear = (a: PooledMesh, b: PooledMesh): number =>
    comparePieces(this.streamer.level.tree, this.demand.sight.views[0], a.box, b.box);

  private batchesFor({ pool }: PooledMesh): Record<FaceKind, Batch> {
    return this.batches[this.streamer.residency.pools.all.indexOf(pool)];
  }

  private addBatch(kind: FaceKind): Batch {
    const { materials, layers } = this.world;
    const batch = new Batch(this.streamer.residency.pools.all[this.batches.length]);
    materials.applyTo(batch, kind);
    batch.layers = layers;
    batch.onBeforeRender = (renderer) => materials.useRenderer(renderer);
    // A batch has no one distance to sort by. Drawn first, glass never tints what is in front of it.
    if (kind === 'translucent') batch.renderOrder = -1;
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
