import { AXES, type Box, type Material, boxVolume, intersectBox, unionBox, voxelBox } from 'voxleaf';
import { type LevelFile, type VoxelEdit, type VoxelModel, compareModels } from 'voxleaf/bake';

/** The one box that two make, if they do. */
function joined(a: Box, b: Box): Box | undefined {
  const union = unionBox(a, b);
  return boxVolume(union) === boxVolume(a) + boxVolume(b) - boxVolume(intersectBox(a, b)) ? union : undefined;
}

const covers = (outer: Box, inner: Box): boolean =>
  AXES.every((axis) => outer.min[axis] <= inner.min[axis] && inner.max[axis] <= outer.max[axis]);

/** Fills boxes with a material. A run of fills that makes one box is kept as one, and fills that are covered go. */
export function fillBoxes(file: LevelFile, boxes: Box[], materials: readonly Material[], id: number): LevelFile {
  if (boxes.length === 0) return file;
  const { name } = materials[id];
  const variant = materials.slice(0, id).filter((other) => other.name === name).length || undefined;
  const fresh: VoxelEdit[] = [];
  const older = [...(file.edits ?? [])];
  for (let box of boxes) {
    for (;;) {
      const list = fresh.length > 0 ? fresh : older;
      const last = list.at(-1);
      const union = last?.material === name && last.variant === variant && joined(last, box);
      if (!union) break;
      box = union;
      list.pop();
    }
    fresh.push({ min: box.min, max: box.max, material: name, ...(variant && { variant }) });
  }
  return { ...file, edits: [...older.filter((edit) => !fresh.some((other) => covers(other, edit))), ...fresh] };
}

/** A box for each voxel of a list that has four numbers for each. */
export const boxesOfList = (list: ArrayLike<number>): Box[] =>
  Array.from({ length: list.length / 4 }, (_, at) => voxelBox(list[4 * at], list[4 * at + 1], list[4 * at + 2]));

/** The list for `level.setVoxels` that turns one model's voxels into another's. */
export function voxelsBetween(from: VoxelModel, to: VoxelModel): number[] {
  const list: number[] = [];
  for (const { min, max } of compareModels(from, to)?.boxes ?? [])
    for (let z = min[2]; z < max[2]; z++)
      for (let y = min[1]; y < max[1]; y++)
        for (let x = min[0]; x < max[0]; x++)
          if (from.voxels.get(x, y, z) !== to.voxels.get(x, y, z)) list.push(x, y, z, to.voxels.get(x, y, z));
  return list;
}
