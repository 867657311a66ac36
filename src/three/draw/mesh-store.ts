import type { MeshSink } from '../../stream/cell-loader.js';
import type { Cell } from '../../stream/cell.js';
import type { MeshedPiece } from '../../stream/mesh-worker.js';
import { PooledMesh } from './pooled-mesh.js';
import type { VertexPool } from './vertex-pool.js';
import { VertexPools } from './vertex-pools.js';

/** The opaque or the translucent faces of the part of a leaf that lies in one chunk. */
export interface Piece {
  readonly cell: Cell;
  /** The key of the chunk. */
  readonly key: number;
  readonly mesh: PooledMesh;
}

/** The meshes of resident cells, with their vertices in shared buffers. */
export class MeshStore implements MeshSink {
  /** Increases whenever a mesh comes or goes. */
  version = 0;
  /** A leaf's pieces are sorted by key, so that the draw order does not depend on the order of loading. */
  private readonly byLeaf = new Map<number, Piece[]>();
  private readonly vertexPools = new VertexPools();

  get pools(): readonly VertexPool[] {
    return this.vertexPools.all;
  }

  piecesOf(leaf: number): readonly Piece[] | undefined {
    return this.byLeaf.get(leaf);
  }

  allPieces(): Piece[] {
    return [...this.byLeaf.values()].flat();
  }

  put(cell: Cell, meshed: readonly MeshedPiece[]): number {
    const pieces = this.byLeaf.get(cell.leaf) ?? [];
    let growth = 0;
    for (const { key, box, parts } of meshed) {
      const at = pieces.findLastIndex((piece) => piece.key < key) + 1;
      while (pieces[at]?.key === key) {
        const [{ mesh }] = pieces.splice(at, 1);
        mesh.free();
        growth -= mesh.bytes;
      }
      for (const part of parts) {
        const mesh = new PooledMesh(part, box, this.vertexPools.poolFor(box, part));
        pieces.splice(at, 0, { cell, key, mesh });
        growth += mesh.bytes;
      }
    }
    this.setPieces(cell.leaf, pieces);
    return growth;
  }

  remove(cell: Cell): void {
    const pieces = this.byLeaf.get(cell.leaf) ?? [];
    for (const piece of pieces) if (piece.cell === cell) piece.mesh.free();
    this.setPieces(
      cell.leaf,
      pieces.filter((piece) => piece.cell !== cell),
    );
  }

  private setPieces(leaf: number, pieces: Piece[]): void {
    if (pieces.length > 0) this.byLeaf.set(leaf, pieces);
    else this.byLeaf.delete(leaf);
    this.version++;
  }
}
