import { Object3D } from 'three';
import { comparePieces } from '../../mesh/translucent-order.js';
import type { Demand } from '../../stream/demand.js';
import { distanceToBox } from '../../stream/nearest.js';
import { growQuadsUnderOverride } from '../adapter/override-material.js';
import type { FaceKind, VoxelMaterials } from '../material/voxel-materials.js';
import { Batch } from './batch.js';
import { FaceCache } from './face-cache.js';
import type { MeshStore, Piece } from './mesh-store.js';
import { QuadCuller } from './quad-culler.js';
import { ShadowProxies } from './shadow-proxies.js';

/** Without sorting, translucent quads keep the order that suits a view from above. */
const FIXED_VIEW = { orthographic: true, eye: [0, 0, 0], direction: [0, -1, 0] };

const MAX_PIECES = 2 ** 24;

/** The world, from which batches take their materials, layers and shadow flags. */
interface DrawListOwner extends Object3D {
  readonly materials: VoxelMaterials;
  readonly settings: { readonly sortTranslucent: boolean };
}

/** What one render pass draws: an opaque and a translucent batch. Each calls the list's `onBeforeRender`. */
export class DrawList extends Object3D {
  private readonly opaque: Batch;
  private readonly translucent: Batch;
  private readonly culler: QuadCuller;
  /** The visible pieces, and those of them that have translucent quads. */
  private readonly pieces: Piece[] = [];
  private readonly translucentPieces: Piece[] = [];
  /** For each visible piece, the first segment of the eye sweep that touches it. */
  private readonly firstSegments: number[] = [];
  private keys = new Float64Array(0);
  private proxies: ShadowProxies | undefined;
  private visibleVersion = -1;
  private meshesVersion = -1;
  private tilesVersion = -1;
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
    this.culler = new QuadCuller(demand.visible);
    this.opaque = this.addBatch('opaque');
    this.translucent = this.addBatch('translucent');
    // A batch has no single distance to sort by. Glass is drawn first, so that it never tints what is in front of it.
    this.translucent.renderOrder = -1;
  }

  get triangles(): number {
    return 2 * (this.opaque.length + this.translucent.length);
  }

  /** The size of its buffers on the GPU. */
  get bytes(): number {
    return this.opaque.bytes + this.translucent.bytes;
  }

  /** Brings the batches up to date with what the pass can see. */
  fill(): this {
    const { world, meshes, demand } = this;
    const sorted = world.settings.sortTranslucent;
    if (
      this.visibleVersion !== demand.visible.version ||
      this.meshesVersion !== meshes.version ||
      this.tilesVersion !== demand.tiles.version ||
      this.sorted !== sorted
    ) {
      this.visibleVersion = demand.visible.version;
      this.meshesVersion = meshes.version;
      this.tilesVersion = demand.tiles.version;
      this.sorted = sorted;
      this.findPieces();
      this.fillOpaque();
      this.fillTranslucent();
    }
    this.opaque.castShadow = world.castShadow;
    this.opaque.receiveShadow = this.translucent.receiveShadow = world.receiveShadow;
    this.coverHoles(this.isShadow && world.castShadow && demand.missingLeaves.length > 0);
    return this;
  }

  /** Gives back its texels until the next `fill`, and lets its buffers shrink along with what is resident. */
  empty(): void {
    this.pieces.length = this.translucentPieces.length = 0;
    this.visibleVersion = -1;
    for (const batch of [this.opaque, this.translucent]) batch.empty(this.meshes.quadCount);
  }

  override dispose(): void {
    this.opaque.dispose();
    this.translucent.dispose();
    this.proxies?.dispose();
    super.dispose();
  }

  private findPieces(): void {
    const { pieces, firstSegments, translucentPieces, meshes } = this;
    const { visible, tiles } = this.demand;
    let [count, translucentCount] = [0, 0];
    const add = (piece: Piece): void => {
      if (!tiles.draws(piece.cell, piece.mesh.box)) return;
      const { min, max } = piece.mesh.bounds;
      const first = visible.searchBox(min[0], min[1], min[2], max[0], max[1], max[2], 0);
      if (first < 0) return;
      firstSegments[count] = first;
      pieces[count++] = piece;
      if (piece.order && !this.isShadow) translucentPieces[translucentCount++] = piece;
    };
    for (let at = 0; at < visible.count; at++) meshes.piecesOf(visible.leaves[at])?.forEach(add);
    for (const tile of tiles.drawn) if (visible.sees(tile.bounds)) meshes.piecesOf(tile)?.forEach(add);
    pieces.length = count;
    translucentPieces.length = translucentCount;
  }

  private fillOpaque(): void {
    const { opaque, pieces, firstSegments, culler } = this;
    for (const key of this.nearToFar()) {
      const at = key % MAX_PIECES;
      const count = culler.cull(pieces[at].mesh, firstSegments[at]);
      opaque.push(pieces[at], culler.kept, count);
    }
    opaque.commit(this.meshes.quadCount);
  }

  /** Sorts the pieces so that the depth test saves most of the shading. Each key ends in the index of a piece. */
  private nearToFar(): Float64Array {
    const { pieces } = this;
    const [{ eye }] = this.demand.visible.views;
    if (this.keys.length < pieces.length) this.keys = new Float64Array(2 * pieces.length);
    for (let at = 0; at < pieces.length; at++) {
      const { scale, box, bounds } = pieces[at].mesh;
      this.keys[at] = Math.floor(distanceToBox(eye, scale ? bounds : box)) * MAX_PIECES + at;
    }
    return this.keys.subarray(0, pieces.length).sort();
  }

  private fillTranslucent(): void {
    const { translucent, translucentPieces: pieces, sorted } = this;
    if (sorted) pieces.sort(this.farToNear);
    for (const piece of pieces) {
      const quads = piece.order!.sortedFor(sorted ? this.demand.visible.views[0] : FIXED_VIEW);
      translucent.push(piece, quads, quads.length);
    }
    translucent.commit(this.meshes.quadCount);
  }

  /** Coarser pieces are taken to be farther. */
  private readonly farToNear = ({ mesh: a }: Piece, { mesh: b }: Piece): number =>
    (b.scale ?? 1) - (a.scale ?? 1) ||
    comparePieces(this.demand.visible.tree, this.demand.visible.views[0], a.box, b.box, a.scale);

  private addBatch(kind: FaceKind): Batch {
    const { atlas, encoder } = this.world.materials;
    const batch = new Batch(this.isShadow ? undefined : new FaceCache(atlas, encoder), encoder.modelQuads);
    this.world.materials.applyTo(batch, kind);
    batch.layers = this.world.layers;
    batch.onBeforeRender = (...call) => this.onBeforeRender(...call);
    if (kind === 'opaque') growQuadsUnderOverride(batch);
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
