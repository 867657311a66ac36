import { type Box, type Material, boxEncloses, boxVolume, intersectBox, unionBox, voxelBox } from 'voxleaf';
import type { LevelFile, VoxelEdit } from 'voxleaf/bake';

/** Returns the union of two boxes if it is itself a box. */
function joined(a: Box, b: Box): Box | undefined {
  const union = unionBox(a, b);
  return boxVolume(union) === boxVolume(a) + boxVolume(b) - boxVolume(intersectBox(a, b)) ? union : undefined;
}

/** Fills or paints boxes with a material. Consecutive fills that form one box are joined, and covered fills are dropped. */
export function fillBoxes(
  file: LevelFile,
  boxes: Box[],
  materials: readonly Material[],
  id: number,
  paint = false,
): LevelFile {
  if (boxes.length === 0) return file;
  const { name: block, state } = materials[id];
  const namesakes = materials.filter((other) => other.name === block);
  const name = state !== undefined && namesakes.length > 1 ? `${block}[${state}]` : block;
  const variant = (name === block && namesakes.indexOf(materials[id])) || undefined;
  const fresh: VoxelEdit[] = [];
  const older = [...(file.edits ?? [])];
  for (let box of boxes) {
    for (;;) {
      const list = fresh.length > 0 ? fresh : older;
      const last = list.at(-1);
      const union = last?.material === name && last.variant === variant && !!last.paint === paint && joined(last, box);
      if (!union) break;
      box = union;
      list.pop();
    }
    fresh.push({ min: box.min, max: box.max, material: name, ...(variant && { variant }), ...(paint && { paint }) });
  }
  // Paint needs the voxels that earlier edits have placed.
  const isCovered = (edit: VoxelEdit): boolean => !paint && fresh.some((other) => boxEncloses(other, edit));
  return { ...file, edits: [...older.filter((edit) => !isCovered(edit)), ...fresh] };
}

/** Turns a list for `setVoxels` into one box for each voxel. */
export const boxesOfList = (list: ArrayLike<number>): Box[] =>
  Array.from({ length: list.length / 4 }, (_, at) => voxelBox(list[4 * at], list[4 * at + 1], list[4 * at + 2]));
