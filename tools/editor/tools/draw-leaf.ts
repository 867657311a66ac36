import { signal } from '@preact/signals-core';
import { type Box, type Vec3, unionBox, voxelBox } from 'voxleaf';
import type { Workspace } from '../workspace.js';
import { RoomFinder } from '../model/fit-room.js';
import { itemsOf } from '../model/items.js';
import { drawLeaf, leafInTheWay } from '../model/leaf-edits.js';
import { crossLevel } from '../model/pick.js';
import { type Pointer, type Preview, type Tool, overlapWith } from './tool.js';

interface Corner {
  voxel: Vec3;
  /** The height of the plane on which the other corner is chosen. */
  height: number;
}

export function drawLeafTool(workspace: Workspace, putDown: () => void): Tool {
  const { document } = workspace;
  const first = signal<Corner>();

  function voxelOnLevel({ ray }: Pointer, height: number, y: number): Vec3 | undefined {
    const point = crossLevel(ray, height);
    return point && [Math.floor(point[0]), y, Math.floor(point[2])];
  }

  function cornerAt(pointer: Pointer): Corner | undefined {
    if (pointer.hit) return { voxel: pointer.hit.cell, height: pointer.hit.point[1] };
    const height = Math.min(workspace.cut, document.bounds.max[1]);
    const voxel = voxelOnLevel(pointer, height, height - 1);
    return voxel && { voxel, height };
  }

  function boxTo({ voxel, height }: Corner, pointer: Pointer): Box {
    if (pointer.shift && pointer.hit) return unionBox(voxelBox(...voxel), voxelBox(...pointer.hit.cell));
    const floor = unionBox(voxelBox(...voxel), voxelBox(...(voxelOnLevel(pointer, height, voxel[1]) ?? voxel)));
    return new RoomFinder(document.model, document.bounds, itemsOf(document.file, 'leaves')).fit(floor, 1, voxel[1]);
  }

  const preview = (box: Box): Preview => ({
    box,
    isMeasured: true,
    refusal: overlapWith(leafInTheWay(document.file, box)),
  });

  function finish(corner: Corner, pointer: Pointer): void {
    first.value = undefined;
    document.commit('Draw leaf', drawLeaf(document.file, boxTo(corner, pointer)));
    putDown();
  }

  return {
    label: 'Draw leaf',
    key: 'b',
    icon: 'M3 3h10v10H3zM1.5 1.5h3v3h-3zM11.5 11.5h3v3h-3z',
    hint: () =>
      `${first.value ? 'Click the opposite corner' : 'Drag from corner to corner, or click each'}. The leaf reaches from floor to ceiling; with Shift it ends at the voxel that you point at.`,
    hover(pointer) {
      if (first.value) return preview(boxTo(first.value, pointer));
      const corner = cornerAt(pointer);
      return corner && { box: voxelBox(...corner.voxel) };
    },
    press(pointer) {
      const corner = first.value ?? cornerAt(pointer);
      return corner && { move: (to) => preview(boxTo(corner, to)), end: (to) => finish(corner, to) };
    },
    click: (pointer) => (first.value ? finish(first.value, pointer) : (first.value = cornerAt(pointer))),
    cancel() {
      const had = first.value !== undefined;
      first.value = undefined;
      return had;
    },
  };
}
