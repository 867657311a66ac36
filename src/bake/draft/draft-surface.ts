import type { LeafTree } from '../../leaves/leaf-tree.js';
import { bakeLight } from '../../light/bake-light.js';
import { FULL_SKY } from '../../light/light-value.js';
import { Relighter } from '../../light/relighter.js';
import { Mesher } from '../../mesh/mesh-piece.js';
import type { PieceMesh } from '../../mesh/piece-mesh.js';
import type { Start } from '../../pack/content.js';
import { type Box, type Vec3, boxSize, boxVolume, growBox, intersectBox, splitBox } from '../../voxels/box.js';
import { type ChunkStore, chunkBox, chunkKeysIn } from '../../voxels/chunk-store.js';
import { AIR } from '../../voxels/materials.js';
import { findStart } from '../start/find-start.js';
import { type ChunkMesh, joinPieces } from './chunk-mesh.js';
import { type ModelChange, applyChange, emptyModel } from './model-change.js';

/** Voxels from `height` up are left out of the meshes. Chunks are meshed nearest to `focus` first. */
export interface Cutaway {
  height: number;
  focus: Vec3;
}

/** What each leaf's mesh takes at run time. */
export interface LeafCosts {
  triangles: Float64Array;
  bytes: Float64Array;
}

/** A chunk's new mesh. Without one, the chunk now shows nothing. */
export type Remeshed = [key: number, mesh: ChunkMesh | undefined];

interface ChunkState {
  pieces: Box[];
  signature: string;
  /** Of each piece, uncut. */
  costs?: { triangles: number; bytes: number }[];
  /** The `cutIn` of the mesh that was last handed out. */
  shown?: number;
}

/** Past this many changed voxels, lighting everything again is quicker. */
const MOST_RELIT = 20_000;

/** The height at which a chunk is cut: infinite where all or none of it shows. */
function cutIn(key: number, height: number): number {
  const { min, max } = chunkBox(key);
  return height > max[1] ? Infinity : height < min[1] ? -Infinity : height;
}

/** The lit meshes of a level that is being edited. A chunk is meshed again only when it would differ. */
export class DraftSurface {
  private readonly model = emptyModel();
  private readonly chunks = new Map<number, ChunkState>();
  private light!: ChunkStore;
  private relighter!: Relighter;
  private mesher!: Mesher;
  private tree!: LeafTree;
  private cutaway: Cutaway = { height: Infinity, focus: [0, 0, 0] };
  /** Chunks that lack their mesh or their costs, the next last. */
  private todo: number[] = [];

  get left(): number {
    return this.todo.length;
  }

  change(change: ModelChange): void {
    const { model } = this;
    applyChange(model, change);
    if (!change.materials && change.boxes.reduce((sum, box) => sum + boxVolume(box), 0) <= MOST_RELIT) {
      for (const box of change.boxes) this.relighter.changed(box);
      const changed = [...change.boxes];
      while (!this.relighter.settled) changed.push(...this.relighter.step(Infinity));
      for (const box of changed) for (const key of chunkKeysIn(growBox(box, 1))) this.spoil(this.chunks.get(key));
      return;
    }
    this.light = bakeLight(model.voxels, model.materials);
    const { bounds } = model.voxels.measure();
    this.relighter = new Relighter({ ...model, light: this.light, bounds, request: () => true });
    this.mesher = new Mesher(model.materials);
    for (const state of this.chunks.values()) this.spoil(state);
  }

  findStart(obstacles: Box[], given?: Partial<Start>): Start {
    return findStart(
      { ...this.model, bounds: this.model.voxels.measure().bounds, light: this.light, obstacles },
      given,
    );
  }

  /** Call it after every change too. */
  setTree(tree: LeafTree): void {
    this.tree = tree;
    const around = growBox(tree.inner, 1);
    const keys = new Set(
      [...this.model.voxels.chunks.keys()].flatMap((key) =>
        chunkKeysIn(intersectBox(growBox(chunkBox(key), 1), around)),
      ),
    );
    for (const key of new Set([...keys, ...this.chunks.keys()])) {
      const box = intersectBox(chunkBox(key), around);
      const pieces = keys.has(key) ? tree.leavesIn(box).map((leaf) => intersectBox(tree.box(leaf), box)) : [];
      const signature = pieces
        .map(({ min, max }) => `${min.join()} ${max.join()}`)
        .sort()
        .join(';');
      if (this.chunks.get(key)?.signature !== signature) this.chunks.set(key, { pieces, signature });
    }
    this.setCutaway(this.cutaway);
  }

  setCutaway(cutaway: Cutaway): void {
    this.cutaway = cutaway;
    const urgency = (key: number, { shown }: ChunkState): number => {
      const cut = cutIn(key, cutaway.height);
      if (shown === cut || (cut === -Infinity && shown === undefined)) return 0;
      return 1 / (1 + Math.hypot(...chunkBox(key).min.map((edge, axis) => edge + 16 - cutaway.focus[axis])));
    };
    this.todo = [...this.chunks]
      .filter(([key, { costs, shown }]) => !costs || shown !== cutIn(key, cutaway.height))
      .map(([key, state]) => [key, urgency(key, state)])
      .sort((a, b) => a[1] - b[1])
      .map(([key]) => key);
  }

  /** Works on one chunk. Returns nothing where only its costs were missing. */
  meshNext(): Remeshed | undefined {
    const key = this.todo.pop();
    if (key === undefined) return undefined;
    const state = this.chunks.get(key)!;
    const cut = cutIn(key, this.cutaway.height);
    const meshAt = (height: number): (PieceMesh | undefined)[] => state.pieces.map((box) => this.mesh(box, height));
    const whole = !state.costs || cut === Infinity ? meshAt(Infinity) : [];
    state.costs ??= whole.map((mesh) => ({
      triangles: mesh ? mesh.indices.length / 3 : 0,
      bytes: mesh ? mesh.vertices.byteLength + mesh.indices.byteLength : 0,
    }));
    if (state.shown === cut) return undefined;
    state.shown = cut;
    return [key, joinPieces((cut === Infinity ? whole : meshAt(cut)).filter((mesh) => mesh !== undefined))];
  }

  /** Once nothing is left. */
  costs(): LeafCosts {
    const { tree } = this;
    const total = { triangles: new Float64Array(tree.count), bytes: new Float64Array(tree.count) };
    for (const { pieces, costs } of this.chunks.values())
      costs?.forEach(({ triangles, bytes }, piece) => {
        const leaf = tree.leafAt(...pieces[piece].min);
        total.triangles[leaf] += triangles;
        total.bytes[leaf] += bytes;
      });
    return total;
  }

  private spoil(state: ChunkState | undefined): void {
    if (state) state.costs = state.shown = undefined;
  }

  /** The voxels just above the cut are meshed as air, which puts a lid on every wall. */
  private mesh(piece: Box, cut: number): PieceMesh | undefined {
    if (piece.min[1] > cut) return undefined;
    const [box] = splitBox(piece, 1, Math.min(piece.max[1], cut + 1));
    const around = growBox(box, 1);
    const [voxels, light] = [this.model.voxels.read(around), this.light.read(around)];
    const [width, height, depth] = boxSize(around);
    for (let z = 0; z < depth && cut < around.max[1]; z++) {
      const [from, to] = [width * (cut - around.min[1] + height * z), width * height * (z + 1)];
      voxels.fill(AIR, from, to);
      light.fill(FULL_SKY, from, to);
    }
    return this.mesher.mesh(box, voxels, light);
  }
}
