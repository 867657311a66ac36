import { signal } from '@preact/signals-core';
import { type Vec3, voxelBox } from 'voxleaf';
import { crossPlane } from '../model/pick.js';
import type { Plan, Pointer, Tool } from './tool.js';

export interface Corner {
  voxel: Vec3;
  /** The height of the plane on which the other corner is chosen. */
  height: number;
}

/** The voxel at the height of a corner that lies under the pointer. */
export function voxelBeside({ voxel, height }: Corner, { ray }: Pointer): Vec3 | undefined {
  const point = crossPlane(ray, height);
  return point && [Math.floor(point[0]), voxel[1], Math.floor(point[2])];
}

/** Makes a tool take two corners, from one drag or from two clicks. */
export function withTwoCorners(
  hints: [first: string, second: string],
  cornerAt: (pointer: Pointer) => Corner | undefined,
  planBetween: (first: Corner, pointer: Pointer) => Plan,
): Pick<Tool, 'hint' | 'plan' | 'press' | 'cancel'> {
  const first = signal<Corner>();
  const finish = (corner: Corner, pointer: Pointer): Plan => {
    const plan = planBetween(corner, pointer);
    return { ...plan, run: () => ((first.value = undefined), plan.run?.()) };
  };
  return {
    hint: () => hints[first.value ? 1 : 0],
    plan(pointer) {
      if (first.value) return finish(first.value, pointer);
      const corner = cornerAt(pointer);
      return corner && { box: voxelBox(...corner.voxel), run: () => (first.value = corner) };
    },
    press(pointer) {
      const corner = cornerAt(pointer);
      return corner && ((to) => finish(corner, to));
    },
    cancel() {
      const had = first.value !== undefined;
      first.value = undefined;
      return had;
    },
  };
}
