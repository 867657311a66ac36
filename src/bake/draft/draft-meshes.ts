import type { LeafTree } from '../../leaves/leaf-tree.js';
import { bakeLight } from '../../light/bake-light.js';
import { Relighter } from '../../light/relighter.js';
import { cutAway } from '../../mesh/cut-away.js';
import { FaceEncoder } from '../../mesh/face-texels.js';
import { Mesher } from '../../mesh/mesh-piece.js';
import { type PieceMesh, meshBytes, quadCount } from '../../mesh/piece-mesh.js';
import { type Box, type Vec3, growBox, intersectBox, isEmptyBox } from '../../voxels/box.js';
import { type ChunkStore, chunkBox, chunkKeysIn } from '../../voxels/chunk-store.js';
import { type ChunkMesh, joinPieces } from './chunk-mesh.js';
import { matchLeaves } from './draft-pvs.js';
import { type ModelChange, applyChange, emptyModel, isSmall } from './model-change.js';

/** Voxels from `height` up are left out of the meshes. Chunks are meshed nearest to `focus` first. */
export interface Cutaway {
  height: number;
  focus: Vec3;
}

/** The size of each leaf's mesh in a running level, by leaf index. */
export interface LeafCosts {
  triangles: Float64Array;
  bytes: Float64Array;
}

/** A chunk's key and its new mesh. The mesh is undefined if the chunk now shows nothing. */
export type Remeshed = [key: number, mesh: ChunkMesh | undefined];

interface MeshedChunk {
  /** The size of each leaf's uncut part of the chunk, with one voxel of that leaf. */
  costs: { voxel: Vec3; triangles: number; bytes: number }[];
  /** The `cutIn` value of the mesh that was last handed out. */
  cut: number;
}

/** The height at which a chunk is cut: Infinity if all of it shows, and -Infinity if none does. */
function cutIn(key: number, height: number): number {
  const { min, max } = chunkBox(key);
  return height > max[1] ? Infinity : height < min[1] ? -Infinity : height;
}

/** Lights and meshes a model that is being edited, to measure its leaves. A chunk is meshed again only if it changes. */
export class DraftMeshes {
  readonly model = emptyModel();
  light!: ChunkStore;
  private readonly meshed = new Map<number, MeshedChunk>();
  private relighter!: Relighter;
  private mesher!: Mesher;
  private encoder!: FaceEncoder;
  private tree: LeafTree | undefined;
  private cutaway: Cutaway = { height: Infinity, focus: [0, 0, 0] };
  /** The chunks that can hold faces, and those that once could. */
  private readonly keys = new Set<number>();
  /** The chunks to mesh, with the next one last. */
  private queue: number[] = [];

  get left(): number {
    return this.queue.length;
  }

  /** Call `setTree` afterwards, even if the leaves are the same. */
  change(change: ModelChange): void {
    const { model } = this;
    applyChange(model, change);
    for (const box of change.boxes) for (const key of chunkKeysIn(growBox(box, 1))) this.keys.add(key);
    if (isSmall(change)) {
      for (const box of change.boxes) this.relighter.changed(box);
      const changed = [...change.boxes];
      while (!this.relighter.settled) changed.push(...this.relighter.step(Infinity));
      for (const box of changed) this.invalidate(growBox(box, 1));
      return;
    }
    this.light = bakeLight(model.voxels, model.materials);
    const { bounds } = model.voxels.measure();
    this.relighter = new Relighter({ ...model, light: this.light, bounds, request: () => true });
    // The meshes are drawn with no list of models, so a block with a model shows its shape.
    this.mesher = new Mesher(model.materials.map((material) => ({ ...material, model: undefined })));
    this.encoder = new FaceEncoder(model.materials);
    this.meshed.clear();
  }

  setTree(tree: LeafTree): void {
    const around = growBox(tree.inner, 1);
    if (this.tree)
      for (const [leaf, match] of matchLeaves(tree, this.tree).entries())
        if (match < 0) this.invalidate(intersectBox(tree.box(leaf), around));
    this.tree = tree;
    this.setCutaway(this.cutaway);
  }

  setCutaway(cutaway: Cutaway): void {
    const { height, focus } = (this.cutaway = cutaway);
    const isHidden = (key: number): boolean => !this.meshed.has(key) && cutIn(key, height) === -Infinity;
    const nearness = (key: number): number =>
      1 / (1 + Math.hypot(...chunkBox(key).min.map((edge, axis) => edge + 16 - focus[axis])));
    this.queue = [...this.keys]
      .filter((key) => this.meshed.get(key)?.cut !== cutIn(key, height))
      .map((key) => [key, isHidden(key) ? 0 : nearness(key)])
      .sort((a, b) => a[1] - b[1])
      .map(([key]) => key);
  }

  /** Meshes the next chunk in the queue, one leaf at a time as a running level does. */
  meshNext(): Remeshed {
    const [key, tree] = [this.queue.pop()!, this.tree!];
    const cut = cutIn(key, this.cutaway.height);
    const box = intersectBox(chunkBox(key), growBox(tree.inner, 1));
    const leaves = isEmptyBox(box) ? [] : tree.leavesIn(box);
    const meshAt = (height: number): PieceMesh[] =>
      leaves.flatMap((leaf) => this.mesh(intersectBox(tree.box(leaf), box), height) ?? []);
    const known = this.meshed.get(key)?.costs;
    const whole = !known || cut === Infinity ? meshAt(Infinity) : [];
    const costs =
      known ?? whole.map((mesh) => ({ voxel: mesh.box.min, triangles: 2 * quadCount(mesh), bytes: meshBytes(mesh) }));
    this.meshed.set(key, { costs, cut });
    return [key, joinPieces(cut === Infinity ? whole : meshAt(cut), this.encoder)];
  }

  /** The totals are right only once the queue is empty. */
  costs(): LeafCosts {
    const tree = this.tree!;
    const total = { triangles: new Float64Array(tree.count), bytes: new Float64Array(tree.count) };
    for (const { costs } of this.meshed.values())
      for (const { voxel, triangles, bytes } of costs) {
        const leaf = tree.leafAt(...voxel);
        total.triangles[leaf] += triangles;
        total.bytes[leaf] += bytes;
      }
    return total;
  }

  private invalidate(box: Box): void {
    for (const key of chunkKeysIn(box)) this.meshed.delete(key);
  }

  private mesh(piece: Box, cut: number): PieceMesh | undefined {
    if (piece.min[1] > cut) return undefined;
    const around = growBox(piece, 1);
    const [voxels, light] = [this.model.voxels.read(around), this.light.read(around)];
    cutAway(around, voxels, light, cut);
    return this.mesher.mesh(piece, voxels, light);
  }
}
