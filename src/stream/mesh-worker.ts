import { wrap } from 'comlink';
import type { FetchApi } from '../level/fetch-worker.js';
import { cutAway } from '../mesh/cut-away.js';
import { type MeshOptions, Mesher } from '../mesh/mesh-piece.js';
import type { PieceMesh, PieceShape } from '../mesh/piece-mesh.js';
import { isolateSkirt, skirtBoxes } from '../mesh/skirts.js';
import { type Box, growBox, intersectBox, scaleBox } from '../voxels/box.js';
import { chunkBox, chunkKeysIn } from '../voxels/chunk-store.js';
import { type Material, occluderTable } from '../voxels/materials.js';
import { occluderRows } from '../voxels/opacity-grid.js';
import { serve } from '../workers/serve.js';
import { BlockDecoder, type Blocks } from './block-decoder.js';

/** The `occluderRows` of chunks, by key. A chunk with no voxels is absent. */
export type Opacity = Map<number, Int32Array>;

export interface MeshInput {
  box: Box;
  /** The voxels and light of a box within one chunk. Without them, it is read from the job's blocks. */
  copies?: [voxels: Uint16Array, light: Uint16Array];
  /** The box's mesh, if only its light has changed. It is then shaded again, and not meshed. */
  shape?: PieceShape;
}

export interface MeshJob {
  /** Above 0, the blocks hold coarse voxels and each input is a tile. */
  lod: number;
  inputs: MeshInput[];
  blocks: Blocks;
  /** The chunks, among the blocks, whose opacity is asked for. */
  opacityOf: Set<number>;
}

export interface MeshedPiece {
  /** The key of its chunk. */
  key: number;
  /** A piece with neither of these has no faces. `faces` are new ones for the mesh that it already has. */
  mesh?: PieceMesh;
  faces?: PieceMesh['faces'];
}

export interface MeshOutput {
  /** The pieces of each input. An input that was read from blocks leaves out the pieces that have no faces. */
  pieces: MeshedPiece[][];
  opacity: Opacity;
}

let level: { materials: readonly Material[]; occluders: Uint8Array; inner: Box; decoder: BlockDecoder };
let current: { mesher: Mesher; options: string } | undefined;

const api = {
  /** `port` leads to the level's `SharedFetcher`. */
  open(name: string, materials: readonly Material[], inner: Box, port: MessagePort | undefined): void {
    const fetcher = port && wrap<FetchApi>(port);
    const decoder = new BlockDecoder(name, materials.length, async (refs) => fetcher?.read(refs));
    level = { materials, occluders: occluderTable(materials), inner, decoder };
  },

  /** Returns undefined if a block could not be fetched. */
  async mesh(
    { lod, inputs, blocks, opacityOf }: MeshJob,
    meshOptions: MeshOptions,
    maxHeight: number,
  ): Promise<MeshOutput | undefined> {
    const chunks = await level.decoder.decode(blocks, lod);
    if (!chunks) return undefined;
    const options = JSON.stringify(meshOptions);
    if (current?.options !== options) current = { mesher: new Mesher(level.materials, meshOptions), options };
    const { mesher } = current;
    const meshPiece = (key: number, part: Box, { box: whole, copies, shape }: MeshInput): MeshedPiece[] => {
      const box = intersectBox(part, chunkBox(key));
      const around = growBox(box, 1);
      if (!copies && !chunkKeysIn(around).some((near) => chunks.voxels.chunks.has(near))) return [];
      const [voxels, light] = copies ?? [chunks.voxels.read(around), chunks.light.read(around)];
      if (lod === 0) cutAway(around, voxels, light, maxHeight);
      if (part !== whole) isolateSkirt(whole, around, voxels, light, level.occluders);
      if (shape) return [{ key, faces: mesher.shade(shape, voxels, light) }];
      const mesh = mesher.mesh(box, voxels, light);
      if (mesh && lod > 0) Object.assign(mesh, { scale: 2 ** lod, bounds: scaleBox(mesh.bounds, 2 ** lod) });
      return mesh || copies ? [{ key, mesh }] : [];
    };
    const pieces = inputs.map((input) =>
      [input.box, ...(lod > 0 ? skirtBoxes(input.box) : [])].flatMap((part) =>
        chunkKeysIn(part).flatMap((key) => meshPiece(key, part, input)),
      ),
    );
    const opacity: Opacity = new Map();
    for (const [key, voxels] of chunks.voxels.chunks)
      if (opacityOf.has(key)) opacity.set(key, occluderRows(key, voxels, level.occluders, level.inner));
    // The result is copied. Once a thread has transferred any buffer, V8 checks each access to a typed array for that,
    // and meshing takes a quarter longer.
    return { pieces, opacity };
  },
};

export type MeshApi = typeof api;

serve(api);
