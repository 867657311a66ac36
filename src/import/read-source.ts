import type { LevelDesign } from '../pack/content.js';
import { type ImportedModel, readVoxels } from './read-voxels.js';

/** Reads a file by its path from the input's folder, with forward slashes. */
export type ReadFile = (path: string) => Promise<Uint8Array>;

/** All that the bake needs. */
export interface LevelSource extends ImportedModel {
  design: LevelDesign;
}

export async function readSource(bytes: Uint8Array, fileName: string, _readFile: ReadFile): Promise<LevelSource> {
  const design = { leaves: [], doors: [], props: [], lights: [], entities: [], tour: [] };
  return { ...(await readVoxels(bytes, fileName)), design };
}
