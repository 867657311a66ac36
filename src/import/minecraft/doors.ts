import type { Door, DoorEdge } from '../../pack/content.js';
import { type Vec3, boxesOverlap } from '../../voxels/box.js';
import { ChunkStore, chunkKeysIn } from '../../voxels/chunk-store.js';
import { AIR } from '../../voxels/materials.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import { type Properties, isDoor, stateOfMaterial } from './block-state.js';

/** The directions go clockwise, seen from above. */
const HEADINGS: { facing: string; edge: DoorEdge; step: [x: number, z: number] }[] = [
  { facing: 'north', edge: '-z', step: [0, -1] },
  { facing: 'east', edge: '+x', step: [1, 0] },
  { facing: 'south', edge: '+z', step: [0, 1] },
  { facing: 'west', edge: '-x', step: [-1, 0] },
];

/** The attachment that holds the model which a resource pack gives a kind of door. */
export const doorModelName = (material: string): string => `doors/${material.replace(':', '/')}.glb`;

/**
 * Returns a copy of the voxels with no Minecraft doors, and the authored doors followed by one for each of those. Half a
 * door stays a voxel, and so does one that overlaps an authored door.
 */
export function extractDoors(model: VoxelModel, authored: readonly Door[]): { voxels: ChunkStore; doors: Door[] } {
  const found = findDoors(model, authored);
  const touched = new Set(found.flatMap((door) => chunkKeysIn(door)));
  const chunks = Array.from(
    model.voxels.chunks,
    ([key, chunk]) => [key, touched.has(key) ? chunk.slice() : chunk] as const,
  );
  const voxels = new ChunkStore(AIR, new Map(chunks));
  for (const door of found) voxels.fill(door, AIR);
  // A level needs voxels, so a model of nothing but doors keeps them. It can only be one if every chunk has a door.
  if (touched.size === chunks.length && voxels.measure().count === 0)
    return { voxels: model.voxels, doors: [...authored] };
  return { voxels, doors: [...authored, ...found].map((door) => withModel(door, model)) };
}

/** A door that a resource pack has given a window hides nothing. */
function withModel(door: Door, { materials, attachments }: VoxelModel): Door {
  if (!door.block || !attachments?.has(doorModelName(door.block))) return door;
  const occludes = materials.every(({ name, kind }) => name !== door.block || kind === 'opaque');
  return { ...door, model: doorModelName(door.block), occludes };
}

function findDoors({ voxels, materials }: VoxelModel, authored: readonly Door[]): Door[] {
  const states = materials.map((material) =>
    isDoor(material.name) ? stateOfMaterial(material)?.properties : undefined,
  );
  const doors = new Map<string, Door>();
  voxels.forEachWhere(
    states.map((state) => state?.half === 'lower'),
    (id, x, y, z) => {
      const [above, min, max]: [number, Vec3, Vec3] = [voxels.get(x, y + 1, z), [x, y, z], [x + 1, y + 2, z + 1]];
      const { name: material, color } = materials[id];
      if (materials[above].name !== material || states[above]?.half !== 'upper') return;
      if (authored.some((door) => boxesOverlap(door, { min, max }))) return;
      const { hinge, open, angle } = hangingOf(states[id]!);
      // The other door of a pair is hinged on the far side. Doors of one name open together.
      const other = doors.get([x - hinge.step[0], y, z - hinge.step[1]].join());
      const isPair = other?.edge === HEADINGS[(HEADINGS.indexOf(hinge) + 2) % 4].edge && !!other.open === open;
      doors.set(min.join(), {
        name: isPair ? other.name : `${material.replace(/.*:/, '').replaceAll('_', ' ')} at ${min.join(', ')}`,
        min,
        max,
        color,
        motion: 'swing',
        edge: hinge.edge,
        angle,
        duration: 300,
        ...(open && { open }),
        block: material,
      });
    },
  );
  return [...doors.values()];
}

/** A door that stands sideways to its doorway blocks it while the game calls it open. */
function hangingOf({ facing, hinge, open, sideways }: Properties): {
  hinge: (typeof HEADINGS)[number];
  open: boolean;
  angle: number;
} {
  const ahead = Math.max(
    0,
    HEADINGS.findIndex((heading) => heading.facing === facing),
  );
  const turns = sideways ? 2 : hinge === 'right' ? 1 : 3;
  return {
    hinge: HEADINGS[(ahead + turns) % 4],
    open: (open === 'true') !== !!sideways,
    angle: (hinge === 'right') === !!sideways ? 90 : -90,
  };
}
