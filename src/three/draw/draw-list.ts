import { Object3D } from 'three';
import { comparePieces } from '../../mesh/translucent-order.js';
import type { Demand } from '../../stream/demand.js';
import { ALL_SIDES } from '../../stream/visible-leaves.js';
import { SIDES } from '../../voxels/materials.js';
import type { VoxelMaterials } from '../material/voxel-materials.js';
import { Batch } from './batch.js';
import type { MeshStore } from './mesh-store.js';
import type { PooledMesh } from './pooled-mesh.js';
import { ShadowProxies } from './shadow-proxies.js';
import type { VertexPool } from './vertex-pool.js';

/** The world, from which batches take their materials, layers and shadow flags. */
interface DrawListOwner extends Object3D {
  readonly materials: VoxelMaterials;
  readonly settings: { readonly sortTranslucent: boolean };
}

/** What one render pass draws: one batch for each vertex pool. Each batch calls the list's `onBeforeRender`. */
export class DrawList extends Object3D {
  private readonly batches: Batch[] = [];
  private readonly translucent: PooledMesh[] = [];
  private proxies: ShadowProxies | undefined;
  private visibleVersion = -1;
  private meshesVersion = -1;
  private sorted = false;

  constructor(
    private readonly world: DrawListOwner,
    private readonly meshes: MeshStore,
    private readonly demand: Demand,
    private readonly isShadow: boolean,
  ) {
    super();
    this.matrixAutoUpdate = false;
    this.layers = world.layers;
  }

  get triangles(): number {
    return this.batches.reduce((sum, { length }) => sum + length, 0) / 3;
  }

  /** Brings the batches up to date with what the pass can see. */
  fill(): this {
    const { world, meshes, demand } = this;
    const sorted = world.settings.sortTranslucent;
    if (
      this.visibleVersion !== demand.visible.version ||
      this.meshesVersion !== meshes.version ||
      this.sorted !== sorted
    ) {
      this.visibleVersion = demand.visible.version;
      this.meshesVersion = meshes.version;
      this.sorted = sorted;
      this.refill();
    }
    for (const batch of this.batches) {
      batch.castShadow = world.castShadow && batch.pool.kind === 'opaque';
      batch.receiveShadow = world.receiveShadow;
    }
    this.coverHoles(this.isShadow && world.castShadow && demand.missingLeaves.length > 0);
    return this;
  }

  override dispose(): void {
    for (const batch of this.batches) batch.dispose();
    this.proxies?.dispose();
    super.dispose();
  }

  private refill(): void {
    const { batches, meshes } = this;
    const { visible } = this.demand;
    while (batches.length < meshes.pools.length) batches.push(this.addBatch(meshes.pools[batches.length]));
    for (const batch of batches) batch.begin();
    this.translucent.length = 0;
    for (let at = 0; at < visible.count; at++) {
      const pieces = meshes.piecesOf(visible.leaves[at]);
      if (!pieces) continue;
      for (const { mesh } of pieces) {
        if (!visible.sees(mesh.bounds)) continue;
        if (mesh.pool.kind === 'opaque') this.pushOpaque(mesh);
        else if (!this.isShadow) this.translucent.push(mesh);
      }
    }
    this.pushTranslucent();
    for (const batch of batches) batch.end();
  }

  private pushOpaque(mesh: PooledMesh): void {
    const { visible } = this.demand;
    const facing = visible.mode === 'full' ? visible.facingSides(mesh.bounds) : ALL_SIDES;
    const batch = this.batchFor(mesh);
    for (let side = 0; side < SIDES.length; side++) if ((facing >> side) & 1) batch.push(mesh.sides[side]);
  }

  private pushTranslucent(): void {
    const [view] = this.demand.visible.views;
    if (this.sorted) this.translucent.sort(this.farToNear);
    for (const mesh of this.translucent) this.batchFor(mesh).push(this.sorted ? mesh.sortedFor(view) : mesh.indices);
  }

  private readonly farToNear = (a: PooledMesh, b: PooledMesh): number =>
    comparePieces(this.demand.visible.tree, this.demand.visible.views[0], a.box, b.box);

  private batchFor({ pool }: PooledMesh): Batch {
    return this.batches[this.meshes.pools.indexOf(pool)];
  }

  private addBatch(pool: VertexPool): Batch {
    const { materials, layers } = this.world;
    const batch = new Batch(pool);
    materials.applyTo(batch, pool.kind);
    batch.layers = layers;
    batch.onBeforeRender = (...call) => this.onBeforeRender(...call);
    // A batch has no single distance to sort by. Glass is drawn first, so that it never tints what is in front of it.
    if (pool.kind === 'translucent') batch.renderOrder = -1;
    this.add(batch);
    return batch;
  }

  private coverHoles(isWanted: boolean): void {
    if (isWanted && !this.proxies) {
      this.add((this.proxies = new ShadowProxies()));
      this.proxies.layers = this.world.layers;
    }
    if (this.proxies) this.proxies.visible = isWanted;
    if (isWanted) this.proxies?.cover(this.demand);
  }
}
