import { Emitter } from '../../level/emitter.js';
import type { PieceMesh } from '../../mesh/piece-mesh.js';
import { regionOrigin } from '../../mesh/vertex-format.js';
import { type Box, boxVolume } from '../../voxels/box.js';
import { PooledMesh } from '../draw/pooled-mesh.js';
import { VertexPool } from '../draw/vertex-pool.js';
import type { Opacity } from './block-decoder.js';
import type { Cluster } from './clusters.js';
import type { MeshedOccluders } from './meshed-occluders.js';

/** A piece as a worker meshed it. Without a mesh it has no faces. */
export interface MeshedPiece {
  key: number;
  mesh: PieceMesh | undefined;
}

/** What a cluster costs besides its meshes, for each voxel: its share of the opacity copied for the eye sweep. */
const BYTES_A_VOXEL = 0.5;

/** The clusters whose meshes are in the vertex pools. */
export class Residency extends Emitter<{ load: Cluster; unload: Cluster; edit: Cluster }> {
  readonly clusters = new Set<Cluster>();
  readonly pools: VertexPool[] = [];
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
    if (cluster.box) this.occluders.retain(cluster.box, baked);
    this.emit('load', cluster);
  }

  unload(cluster: Cluster): void {
    if (!this.clusters.delete(cluster)) return;
    for (const { mesh } of cluster.pieces ?? []) mesh.free();
    cluster.pieces = undefined;
    this.bytes -= cluster.bytes;
    this.leafCount -= Number(cluster.head);
    this.version++;
    if (cluster.box) this.occluders.release(cluster.box);
    this.emit('unload', cluster);
  }

  /** Swaps one piece of a resident cluster. */
  replace(cluster: Cluster, { key, mesh }: MeshedPiece): void {
    const { pieces = [] } = cluster;
    const at = pieces.findLastIndex((piece) => piece.key < key) + 1;
    const old = pieces[at]?.key === key ? pieces.splice(at, 1)[0].mesh : undefined;
    old?.free();
    const box = cluster.pieceBox(key);
    const pooled = mesh && new PooledMesh(mesh, box, this.poolFor(box));
    if (pooled) pieces.splice(at, 0, { key, mesh: pooled });
    const growth = (pooled?.bytes ?? 0) - (old?.bytes ?? 0);
    cluster.bytes += growth;
    this.bytes += growth;
    this.version++;
  }

  private poolFor(piece: Box): VertexPool {
    const origin = regionOrigin(piece);
    let pool = this.pools.find((other) => origin.every((value, axis) => value === other.origin.getComponent(axis)));
    if (!pool) this.pools.push((pool = new VertexPool(origin)));
    return pool;
  }
}
