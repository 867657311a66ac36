import { Emitter } from '../../level/emitter.js';
import { boxVolume } from '../../voxels/box.js';
import { PooledMesh } from '../draw/pooled-mesh.js';
import { VertexPools } from '../draw/vertex-pools.js';
import type { Cluster } from './clusters.js';
import type { MeshedPiece, Opacity } from './mesh-worker.js';
import type { MeshedOccluders } from './meshed-occluders.js';

/** What a cluster costs besides its meshes, for each voxel: its share of the opacity copied for the eye sweep. */
const BYTES_A_VOXEL = 0.5;

/** The clusters whose meshes are in the vertex pools. */
export class Residency extends Emitter<{ load: Cluster; unload: Cluster; edit: Cluster }> {
  readonly clusters = new Set<Cluster>();
  readonly pools = new VertexPools();
  leafCount = 0;
  bytes = 0;
  /** Grows whenever a mesh or a cluster comes or goes. */
  version = 0;

  constructor(private readonly occluders: MeshedOccluders) {
    super();
  }

  load(cluster: Cluster, pieces: MeshedPiece[], baked?: Opacity): void {
    cluster.pieces = [];
    cluster.bytes = cluster.box ? Math.ceil(BYTES_A_VOXEL * boxVolume(cluster.box)) : 0;
    this.bytes += cluster.bytes;
    this.leafCount += Number(cluster.head);
    this.clusters.add(cluster);
    this.version++;
    for (const piece of pieces) this.replace(cluster, piece);
    this.occluders.retain(cluster.chunks);
    this.occluders.fill(cluster.chunks, baked);
    this.emit('load', cluster);
  }

  unload(cluster: Cluster): void {
    if (!this.clusters.delete(cluster)) return;
    for (const { mesh } of cluster.pieces ?? []) mesh.free();
    cluster.pieces = undefined;
    this.bytes -= cluster.bytes;
    this.leafCount -= Number(cluster.head);
    this.version++;
    this.occluders.release(cluster.chunks);
    this.emit('unload', cluster);
  }

  /** Swaps one piece of a resident cluster. */
  replace(cluster: Cluster, { key, box, parts }: MeshedPiece): void {
    const { pieces = [] } = cluster;
    const at = pieces.findLastIndex((piece) => piece.key < key) + 1;
    let growth = 0;
    while (pieces[at]?.key === key) {
      const [{ mesh }] = pieces.splice(at, 1);
      mesh.free();
      growth -= mesh.bytes;
    }
    for (const part of parts) {
      const mesh = new PooledMesh(part, box, this.pools.poolFor(box, part));
      pieces.splice(at, 0, { key, mesh });
      growth += mesh.bytes;
    }
    cluster.bytes += growth;
    this.bytes += growth;
    this.version++;
  }
}
