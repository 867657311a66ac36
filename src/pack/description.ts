import type { Quality } from '../leaves/quality.js';
import { AXES, type Box } from '../voxels/box.js';
import { MAX_COORDINATE } from '../voxels/chunk-store.js';
import type { Material } from '../voxels/materials.js';
import { damaged } from './bytes.js';
import type { LevelContent } from './content.js';

/** The JSON part of a pack's root. */
export interface Description {
  /**
   * Identifies this version of the voxels, light, materials, leaves and PVS, which is all that saved edits depend on.
   */
  id: string;
  quality: Quality;
  /** The box around the voxels that are not air. */
  bounds: Box;
  voxelCount: number;
  /** The box that the leaf tree divides. */
  inner: Box;
  materials: Material[];
  content: LevelContent;
  /** The names of the attachments, in the order of their blocks. */
  attachments: string[];
}

/** Whether stored JSON is a box that a level can hold. */
export const isStoredBox = (box: Partial<Box> | undefined): boolean =>
  [box?.min, box?.max].every((corner) =>
    AXES.every((axis) => Number.isInteger(corner?.[axis]) && Math.abs(corner![axis]) <= MAX_COORDINATE + 32),
  );

export const isListOf = <Item>(
  list: readonly Item[] | undefined,
  isItem: (item: Item | undefined) => boolean,
): boolean => Array.isArray(list) && list.every(isItem);

export const isNamed = (item: { name?: unknown } | undefined): boolean => typeof item?.name === 'string';

/** The checksum has ruled out accidental damage, so this checks only the values that size a loop or an allocation. */
export function checkDescription(json: unknown): Description {
  const { id, quality, bounds, inner, materials, content, attachments } = (json ?? {}) as Partial<Description>;
  const isSound =
    /^[\da-f]{16}$/.test(String(id)) &&
    ['draft', 'normal', 'fine'].includes(String(quality)) &&
    isStoredBox(bounds) &&
    isStoredBox(inner) &&
    isListOf(materials, isNamed) &&
    materials?.[0]?.kind === 'air' &&
    isListOf(content?.leaves, isNamed) &&
    isListOf(content?.doors, isStoredBox) &&
    Array.isArray(attachments);
  if (!isSound) throw damaged('its description is incomplete');
  // A pack that has no props and no doors may leave this out.
  content!.bakedLight ??= { props: [], doors: [] };
  return json as Description;
}
