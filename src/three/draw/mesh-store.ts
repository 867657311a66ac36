import { FACE_WORDS, type PieceShape, meshBytes, quadCount } from '../../mesh/piece-mesh.js';
import { TranslucentOrder } from '../../mesh/translucent-order.js';
import type { MeshSink } from '../../stream/cell-loader.js';
import type { Cell } from '../../stream/cell.js';
import type { MeshedPiece } from '../../stream/mesh-worker.js';
import type { FaceAtlas } from '../material/face-atlas.js';

/** The resident mesh of the part of a leaf that lies in one chunk. */
export interface Piece {
  readonly cell: Cell;
  /** The key of the chunk. */
  readonly key: number;
  readonly shape: PieceShape;
  /** Its range in the atlas. */
  readonly firstFace: number;
  readonly faceCount: number;
  readonly bytes: number;
  /** This is undefined if no quad is translucent. */
  readonly order: TranslucentOrder | undefined;
}

/** The meshes of resident cells. Their faces are in the atlas, and their quads get vertices only once they are drawn. */
export class MeshStore implements MeshSink {
  /** Increases whenever a mesh comes or goes. */
  version = 0;
  quadCount = 0;
  /** A leaf's pieces are sorted by key, so that the draw order does not depend on the order of loading. */
  private readonly byLeaf = new Map<number, Piece[]>();

  constructor(readonly atlas: FaceAtlas) {}

  piecesOf(leaf: number): readonly Piece[] | undefined {
    return this.byLeaf.get(leaf);
  }

  allPieces(): Piece[] {
    return [...this.byLeaf.values()].flat();
  }

  shapeOf(cell: Cell, key: number): PieceShape | undefined {
    return this.byLeaf.get(cell.leaf)?.find((piece) => piece.key === key)?.shape;
  }

  put(cell: Cell, meshed: readonly MeshedPiece[]): number {
    const pieces = this.byLeaf.get(cell.leaf) ?? [];
    let growth = 0;
    for (const { key, mesh, faces: relit } of meshed) {
      const at = pieces.findLastIndex((piece) => piece.key < key) + 1;
      if (relit) {
        this.atlas.write(pieces[at].firstFace, relit);
        continue;
      }
      if (pieces[at]?.key === key) growth -= this.free(pieces.splice(at, 1)[0]);
      if (!mesh) continue;
      const { faces, ...rest } = mesh;
      // Copies let the buffer that the worker sent be freed.
      const shape = { ...rest, quads: rest.quads.slice(), clusters: rest.clusters.slice() };
      const bytes = meshBytes(mesh);
      const order = shape.opaqueCount < quadCount(shape) ? new TranslucentOrder(shape) : undefined;
      const [firstFace, faceCount] = [this.atlas.add(faces), faces.length / FACE_WORDS];
      pieces.splice(at, 0, { cell, key, shape, firstFace, faceCount, bytes, order });
      this.quadCount += quadCount(shape);
      this.version++;
      growth += bytes;
    }
    this.setPieces(cell.leaf, pieces);
    return growth;
  }

  remove(cell: Cell): void {
    const pieces = this.byLeaf.get(cell.leaf) ?? [];
    for (const piece of pieces) if (piece.cell === cell) this.free(piece);
    this.setPieces(
      cell.leaf,
      pieces.filter((piece) => piece.cell !== cell),
    );
  }

  /** Returns the bytes that the piece took. */
  private free({ shape, firstFace, faceCount, bytes }: Piece): number {
    this.atlas.remove(firstFace, faceCount);
    this.quadCount -= quadCount(shape);
    this.version++;
    return bytes;
  }

  private setPieces(leaf: number, pieces: Piece[]): void {
    if (pieces.length > 0) this.byLeaf.set(leaf, pieces);
    else this.byLeaf.delete(leaf);
  }
}
