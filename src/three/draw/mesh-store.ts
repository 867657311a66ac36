import { FACE_WORDS, type PieceShape, meshBytes, quadCount } from '../../mesh/piece-mesh.js';
import { TranslucentOrder } from '../../mesh/translucent-order.js';
import type { MeshSink } from '../../stream/cell-loader.js';
import type { Cell } from '../../stream/cell.js';
import type { MeshedPiece } from '../../stream/mesh-worker.js';
import { Tile } from '../../stream/tile.js';
import { AXES, type Box } from '../../voxels/box.js';
import type { FaceAtlas } from '../material/face-atlas.js';
import type { PlacedShape } from './quad-vertices.js';

/** The resident mesh of the part of a leaf that lies in one chunk. */
export interface Piece extends PlacedShape {
  readonly cell: Cell;
  /** The key of the chunk. */
  readonly key: number;
  readonly shape: PieceShape;
  readonly faceCount: number;
  readonly bytes: number;
  /** This is undefined if no quad is translucent. */
  readonly order: TranslucentOrder | undefined;
}

/** The atlas is compacted once its faces have fallen to this share of their peak. */
const SPARSE_SHARE = 0.25;

/** A smaller peak is not worth that. */
const MIN_PEAK_FACES = 2 ** 16;

/** Pieces are listed by their leaf, or by their tile if they are coarse. */
type Owner = number | Tile;

const ownerOf = (cell: Cell): Owner => (cell instanceof Tile ? cell : cell.leaf);

/** The meshes of resident cells. Their faces are in the atlas, and their quads get vertices only once they are drawn. */
export class MeshStore implements MeshSink {
  /** Increases whenever a mesh comes or goes. */
  version = 0;
  quadCount = 0;
  private faceCount = 0;
  /** The most faces since the last compaction. */
  private peakFaces = 0;
  /** Pieces are sorted by key, so that the draw order does not depend on the order of loading. */
  private readonly byOwner = new Map<Owner, Piece[]>();

  constructor(
    readonly atlas: FaceAtlas,
    private readonly doorsIn: (box: Box) => Box[] = () => [],
  ) {}

  piecesOf(owner: Owner): readonly Piece[] | undefined {
    return this.byOwner.get(owner);
  }

  allPieces(): Piece[] {
    return [...this.byOwner.values()].flat();
  }

  shapeOf(cell: Cell, key: number): PieceShape | undefined {
    return this.byOwner.get(ownerOf(cell))?.find((piece) => piece.key === key)?.shape;
  }

  put(cell: Cell, meshed: readonly MeshedPiece[]): number {
    const pieces = this.byOwner.get(ownerOf(cell)) ?? [];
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
      pieces.splice(at, 0, {
        cell,
        key,
        shape,
        firstFace,
        faceCount,
        bytes,
        order,
        pinnedSides: this.sidesWithDoors(shape),
      });
      this.quadCount += quadCount(shape);
      this.peakFaces = Math.max(this.peakFaces, (this.faceCount += faceCount));
      this.version++;
      growth += bytes;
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
    if (this.peakFaces >= MIN_PEAK_FACES && this.faceCount < SPARSE_SHARE * this.peakFaces) this.compact();
  }

  /** Follows the doors that have come, moved or gone in a leaf. */
  updateDoors(leaf: number): void {
    const pieces = this.byOwner.get(leaf) ?? [];
    pieces.forEach((piece, at) => {
      const pinnedSides = this.sidesWithDoors(piece.shape);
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

  /** Lets the atlas shrink, which one piece at its end would prevent. Batches cache by piece, so each becomes a new one. */
  private compact(): void {
    for (const piece of this.allPieces().sort((a, b) => a.firstFace - b.firstFace)) {
      const pieces = this.byOwner.get(ownerOf(piece.cell))!;
      pieces[pieces.indexOf(piece)] = { ...piece, firstFace: this.atlas.move(piece.firstFace, piece.faceCount) };
    }
    this.peakFaces = this.faceCount;
    this.version++;
  }

  /** Returns the bytes that the piece took. */
  private free({ shape, firstFace, faceCount, bytes }: Piece): number {
    this.atlas.remove(firstFace, faceCount);
    this.quadCount -= quadCount(shape);
    this.faceCount -= faceCount;
    this.version++;
    return bytes;
  }

  private setPieces(owner: Owner, pieces: Piece[]): void {
    if (pieces.length > 0) this.byOwner.set(owner, pieces);
    else this.byOwner.delete(owner);
  }
}
