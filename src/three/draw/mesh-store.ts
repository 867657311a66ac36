import { type PieceMesh, type PieceShape, meshBytes, quadCount } from '../../mesh/piece-mesh.js';
import { TranslucentOrder } from '../../mesh/translucent-order.js';
import type { MeshSink } from '../../stream/cell-loader.js';
import type { Cell } from '../../stream/cell.js';
import type { MeshedPiece } from '../../stream/mesh-worker.js';
import { Tile } from '../../stream/tile.js';
import { AXES, type Box } from '../../voxels/box.js';

/** The resident mesh of the part of a leaf that lies in one chunk. Batches cache by piece, so a change makes a new one. */
export interface Piece {
  readonly cell: Cell;
  /** The key of the chunk. */
  readonly key: number;
  readonly mesh: PieceMesh;
  /** A bit for each side of its box past which its quads must not grow. material/shading.ts has the reason. */
  readonly pinnedSides: number;
  /** This is undefined if no quad is translucent. */
  readonly order: TranslucentOrder | undefined;
}

/** Pieces are listed by their leaf, or by their tile if they are coarse. */
type Owner = number | Tile;

const ownerOf = (cell: Cell): Owner => (cell instanceof Tile ? cell : cell.leaf);

/** The meshes of resident cells. Nothing of them is on the GPU until a `Batch` draws it. */
export class MeshStore implements MeshSink {
  /** Increases whenever a mesh comes or goes. */
  version = 0;
  quadCount = 0;
  /** Pieces are sorted by key, so that the draw order does not depend on the order of loading. */
  private readonly byOwner = new Map<Owner, Piece[]>();

  constructor(private readonly doorsIn: (box: Box) => Box[] = () => []) {}

  piecesOf(owner: Owner): readonly Piece[] | undefined {
    return this.byOwner.get(owner);
  }

  allPieces(): Piece[] {
    return [...this.byOwner.values()].flat();
  }

  shapeOf(cell: Cell, key: number): PieceShape | undefined {
    const mesh = this.byOwner.get(ownerOf(cell))?.find((piece) => piece.key === key)?.mesh;
    if (!mesh) return undefined;
    const { faces: _, ...shape } = mesh;
    return shape;
  }

  put(cell: Cell, meshed: readonly MeshedPiece[]): number {
    const pieces = this.byOwner.get(ownerOf(cell)) ?? [];
    let growth = 0;
    for (const { key, mesh: sent, faces } of meshed) {
      const at = pieces.findLastIndex((piece) => piece.key < key) + 1;
      this.version++;
      // Copies let the buffer that the worker sent be freed.
      if (faces) {
        pieces[at] = { ...pieces[at], mesh: { ...pieces[at].mesh, faces: faces.slice() } };
        continue;
      }
      if (pieces[at]?.key === key) growth -= this.free(pieces.splice(at, 1)[0]);
      if (!sent) continue;
      const mesh = { ...sent, quads: sent.quads.slice(), clusters: sent.clusters.slice(), faces: sent.faces.slice() };
      const order = mesh.opaqueCount < quadCount(mesh) ? new TranslucentOrder(mesh) : undefined;
      pieces.splice(at, 0, { cell, key, mesh, order, pinnedSides: this.sidesWithDoors(mesh) });
      this.quadCount += quadCount(mesh);
      growth += meshBytes(mesh);
    }
    this.setPieces(ownerOf(cell), pieces);
    return growth;
  }

  remove(cell: Cell): void {
    const pieces = this.byOwner.get(ownerOf(cell)) ?? [];
    for (const piece of pieces) if (piece.cell === cell) this.free(piece);
    this.setPieces(
      ownerOf(cell),
      pieces.filter((piece) => piece.cell !== cell),
    );
  }

  /** Follows the doors that have come, moved or gone in a leaf. */
  updateDoors(leaf: number): void {
    const pieces = this.byOwner.get(leaf) ?? [];
    pieces.forEach((piece, at) => {
      const pinnedSides = this.sidesWithDoors(piece.mesh);
      if (pinnedSides === piece.pinnedSides) return;
      pieces[at] = { ...piece, pinnedSides };
      this.version++;
    });
  }

  private sidesWithDoors({ box, scale }: PieceShape): number {
    let sides = 0;
    for (const { min, max } of scale ? [] : this.doorsIn(box))
      for (const axis of AXES)
        sides |= (Number(min[axis] === box.min[axis]) | (Number(max[axis] === box.max[axis]) << 1)) << (2 * axis);
    return sides;
  }

  /** Returns the bytes that the piece took. */
  private free({ mesh }: Piece): number {
    this.quadCount -= quadCount(mesh);
    this.version++;
    return meshBytes(mesh);
  }

  private setPieces(owner: Owner, pieces: Piece[]): void {
    if (pieces.length > 0) this.byOwner.set(owner, pieces);
    else this.byOwner.delete(owner);
  }
}
