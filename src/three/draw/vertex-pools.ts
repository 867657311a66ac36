import { VERTEX_WORDS, regionOrigin } from '../../mesh/vertex-format.js';
import type { Part } from '../../stream/split-mesh.js';
import type { Box } from '../../voxels/box.js';
import { VertexPool } from './vertex-pool.js';

/** The capacity of a region's first pools, in vertices. */
const FIRST_CAPACITY = { opaque: 2 ** 17, translucent: 2 ** 13 };

/**
 * The pools of every region. Growing a pool means copying and uploading it whole, which would stall a frame, so a
 * full one of opaque faces gets a neighbour as large as all before it. Translucent faces have one pool that grows,
 * since they are sorted within one draw call.
 */
export class VertexPools {
  readonly all: VertexPool[] = [];
  private readonly groups = new Map<string, VertexPool[]>();

  /** Returns the pool in which a part of a piece belongs. */
  poolFor(piece: Box, { vertices, sorting }: Part): VertexPool {
    const origin = regionOrigin(piece);
    const kind = sorting ? 'translucent' : 'opaque';
    const name = [origin, kind].join();
    const group = this.groups.get(name) ?? [];
    let pool = group.find((other) => kind === 'translucent' || other.fits(vertices.length / VERTEX_WORDS));
    if (!pool) {
      const capacity = group.reduce((sum, other) => sum + other.capacity, 0);
      pool = new VertexPool(origin, capacity || FIRST_CAPACITY[kind], kind);
      this.groups.set(name, [...group, pool]);
      this.all.push(pool);
    }
    return pool;
  }
}
