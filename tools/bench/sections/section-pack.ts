import type { Level } from 'voxleaf';
import { bake, sourceFromLevel } from 'voxleaf/bake';
import { cubesOver, sectionedBox } from './sections.js';

/**
 * Bakes the level again with section `i` as leaf `i`. The baseline then draws exactly the sections that it finds, with
 * our mesher, buffers, materials and props. Drawing every room that touches one of its sections would handicap it.
 */
export async function bakeSections(level: Level): Promise<Uint8Array> {
  const source = await sourceFromLevel(level);
  const leaves = cubesOver(sectionedBox(level)).map((box) => ({ name: box.min.join(), ...box }));
  // The lowest quality will do, because this pack's PVS is never used.
  return bake({ ...source, design: { ...source.design, leaves } }, { quality: 'draft' });
}
