import { bakeLight } from '../light/bake-light.js';
import { bodyLight } from '../light/body-light.js';
import type { LevelContent, Start } from '../pack/content.js';
import type { EncodedChunk } from '../pack/chunk-table.js';
import { encodeChunks } from '../pack/write-pack.js';
import type { Box } from '../voxels/box.js';
import { type Chunk, ChunkStore } from '../voxels/chunk-store.js';
import type { Material } from '../voxels/materials.js';
import { findStart } from './start/find-start.js';

/** Plain data, so that it can be posted to a worker. */
export interface LightJob {
  chunks: Map<number, Chunk>;
  materials: Material[];
  bounds: Box;
  /** Where the start must not be. */
  obstacles: Box[];
  start?: Partial<Start>;
  /** Where the light is asked for. */
  bodies: Record<'props' | 'doors', Box[]>;
}

export interface LitLevel {
  chunks: EncodedChunk[];
  start: Start;
  bakedLight: LevelContent['bakedLight'];
}

/** The half of a bake that needs no leaves: light, and the things that depend on it. */
export function lightLevel({ chunks, materials, bounds, obstacles, start, bodies }: LightJob): LitLevel {
  const voxels = new ChunkStore(0, chunks);
  const light = bakeLight(voxels, materials);
  const lightOf = (body: Box): number => bodyLight(body, (box) => light.read(box));
  return {
    chunks: encodeChunks(voxels, light),
    start: findStart({ voxels, materials, bounds, light, obstacles }, start),
    bakedLight: { props: bodies.props.map(lightOf), doors: bodies.doors.map(lightOf) },
  };
}
