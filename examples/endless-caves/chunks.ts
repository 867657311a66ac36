import { Group, Mesh, MeshLambertMaterial } from 'three';
import type { Box, OcclusionCuller } from 'voxleaf/cull';
import { CHUNK_SIZE, PADDED_SIZE, indexOf, meshChunk } from './mesher.js';
import { AIR, type Vec3, blockAt } from './terrain.js';

const DIG_RADIUS = 2.5;

interface Chunk {
  index: Vec3;
  blocks: Uint8Array;
  /** A chunk that is all rock or all air has no mesh. */
  mesh: Mesh | undefined;
}

const material = new MeshLambertMaterial({ vertexColors: true, flatShading: true });

export const chunkAt = (point: number[]): Vec3 => point.map((value) => Math.floor(value / CHUNK_SIZE)) as Vec3;

export const boxOf = (index: Vec3): Box => ({
  min: index.map((value) => value * CHUNK_SIZE) as Vec3,
  max: index.map((value) => (value + 1) * CHUNK_SIZE) as Vec3,
});

/** Generates and meshes chunks, and keeps the culler's voxels the same as those of the meshes. */
export class Chunks {
  readonly meshes = new Group();
  readonly loaded = new Map<string, Chunk>();
  /** Holds the centres of the holes that were dug in each chunk, so that they are still there when it loads again. */
  private readonly holes = new Map<string, Vec3[]>();

  constructor(private readonly culler: OcclusionCuller) {}

  get(index: Vec3): Chunk | undefined {
    return this.loaded.get(index.join());
  }

  load(index: Vec3): void {
    this.unload(index);
    const box = boxOf(index);
    const blocks = generate(box.min, this.holes.get(index.join()) ?? []);

    const opaque = new Uint8Array(CHUNK_SIZE ** 3);
    for (let z = 0, at = 0; z < CHUNK_SIZE; z++)
      for (let y = 0; y < CHUNK_SIZE; y++)
        for (let x = 0; x < CHUNK_SIZE; x++) opaque[at++] = Number(blocks[indexOf(x, y, z)] !== AIR);
    this.culler.setVoxels(box, opaque);

    const geometry = meshChunk(blocks);
    const mesh = geometry && new Mesh(geometry, material);
    mesh?.position.fromArray(box.min);
    if (mesh) this.meshes.add(mesh);
    this.loaded.set(index.join(), { index, blocks, mesh });
  }

  unload(index: Vec3): void {
    this.get(index)?.mesh?.removeFromParent().geometry.dispose();
    this.loaded.delete(index.join());
    this.culler.unset(boxOf(index));
  }

  /** A chunk that is not loaded counts as solid. */
  isSolid(point: Vec3): boolean {
    const local = point.map((value) => Math.floor(value) & (CHUNK_SIZE - 1)) as Vec3;
    return this.get(chunkAt(point))?.blocks[indexOf(...local)] !== AIR;
  }

  /** Digs a round hole, and rebuilds each loaded chunk whose blocks or border it reaches. */
  dig(center: Vec3): void {
    const [low, high] = [-1, 1].map((side) => chunkAt(center.map((value) => value + side * (DIG_RADIUS + 1))));
    for (let z = low[2]; z <= high[2]; z++)
      for (let y = low[1]; y <= high[1]; y++)
        for (let x = low[0]; x <= high[0]; x++) {
          const index: Vec3 = [x, y, z];
          this.holes.set(index.join(), [...(this.holes.get(index.join()) ?? []), center]);
          if (this.get(index)) this.load(index);
        }
  }
}

function generate([x0, y0, z0]: Vec3, holes: Vec3[]): Uint8Array {
  const blocks = new Uint8Array(PADDED_SIZE ** 3);
  for (let z = z0 - 1, at = 0; z <= z0 + CHUNK_SIZE; z++)
    for (let y = y0 - 1; y <= y0 + CHUNK_SIZE; y++)
      for (let x = x0 - 1; x <= x0 + CHUNK_SIZE; x++) {
        let isDug = false;
        for (const hole of holes)
          isDug ||= (x + 0.5 - hole[0]) ** 2 + (y + 0.5 - hole[1]) ** 2 + (z + 0.5 - hole[2]) ** 2 < DIG_RADIUS ** 2;
        blocks[at++] = isDug ? AIR : blockAt(x, y, z);
      }
  return blocks;
}
