import { type Box, type Level, growBox, unionBox, vec3 } from 'voxleaf';
import { bake, sourceFromLevel } from 'voxleaf/bake';
import { SECTION_SIZE } from './connectivity.js';
import { sectionCorners } from './section-graph.js';

/** Whole sections around the voxels, the air in front of their outer faces, and the doors. */
export function sectionedBox({ bounds, content }: Level): Box {
  const { min, max } = content.doors.reduce<Box>(unionBox, growBox(bounds, 1));
  return {
    min: vec3((axis) => SECTION_SIZE * Math.floor(min[axis] / SECTION_SIZE)),
    max: vec3((axis) => SECTION_SIZE * Math.ceil(max[axis] / SECTION_SIZE)),
  };
}

/**
 * The same level with section `i` as leaf `i`. The baseline then draws exactly the sections that it finds, through our
 * mesher, buffers, materials and props. Drawing every room that touches one of its sections would handicap it.
 */
export async function bakeSections(level: Level): Promise<Uint8Array> {
  const source = await sourceFromLevel(level);
  const leaves = sectionCorners(sectionedBox(level)).map((min) => ({
    name: min.join(),
    min,
    max: vec3((axis) => min[axis] + SECTION_SIZE),
  }));
  // Its PVS is never used.
  return bake({ ...source, design: { ...source.design, leaves } }, { quality: 'draft' });
}
