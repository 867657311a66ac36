import { openLevel } from '../../src/level/index.js';
import { sourceFromLevel } from '../../src/bake/index.js';
import { bakeLight } from '../../src/light/bake-light.js';
import { encodeChunks, writePack } from '../../src/pack/write-pack.js';

/** The same pack, with `missing` taken out of the PVS of `leaf`. */
export async function withoutVisibleLeaf(pack: Uint8Array, leaf: number, missing: number) {
  const level = await openLevel(pack, { edits: false });
  const { voxels, materials } = await sourceFromLevel(level);
  const { bounds, voxelCount, tree, content, quality } = level;
  const rows: Int32Array[] = [];
  for (let i = 0; i < tree.count; i++)
    rows.push(Int32Array.from(await level.visibleFrom(i)).filter((seen) => i !== leaf || seen !== missing));
  const chunks = encodeChunks(voxels, bakeLight(voxels, materials));
  return writePack({ chunks, materials, bounds, voxelCount, tree, rows, content, quality });
}
