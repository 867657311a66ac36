import { MathUtils } from 'three';
import { boxSize, unionBox, voxelBox } from 'voxleaf';
import { el } from '../../ui/dom.js';
import { RoomFinder } from '../model/fit-room.js';
import { addLeaf, boxOfSelection, isLeaf } from '../model/items.js';
import { leafInTheWay, mergeLeaves, splitLeaf } from '../model/leaf-edits.js';
import { choice, labelled } from '../panels/controls.js';
import type { Workspace } from '../workspace.js';
import { type Corner, voxelBeside, withTwoCorners } from './corners.js';
import { withTwoLeaves } from './look-tools.js';
import type { Plan, Pointer, Tool } from './tool.js';

const HEIGHT_HINT = 'The leaf reaches from floor to ceiling; with Shift it ends at the voxel that you point at.';
const ROOM_REFUSAL = 'A room is always one leaf. Resize it, or build another.';

export const fitLeafTool = ({ document }: Workspace): Tool => ({
  label: 'Fit to room',
  key: 'f',
  icon: 'M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4M7 7h2v2H7z',
  hint: () => 'Click the floor of a room, and a leaf is fitted to its walls.',
  plan({ hit }) {
    if (!hit) return undefined;
    const { file, model, bounds, design } = document;
    const box = voxelBox(...hit.cell);
    const owner = leafInTheWay(file, box);
    if (owner) return { box, refusal: `This is already in "${owner}".` };
    if (hit.cell === hit.voxel && !model.materials[hit.material].shape)
      return { box, refusal: 'This is inside a wall. Click the floor of a room.' };
    return { label: 'Fit leaf', state: addLeaf(file, new RoomFinder(model, bounds, design.leaves).room(hit.cell)) };
  },
});

export function drawLeafTool(workspace: Workspace, finish: () => void): Tool {
  const { document } = workspace;

  function cornerAt(pointer: Pointer): Corner | undefined {
    if (pointer.hit) return { voxel: pointer.hit.cell, height: pointer.hit.point[1] };
    const height = Math.min(workspace.cut, document.bounds.max[1]);
    const voxel = voxelBeside({ voxel: [0, height - 1, 0], height }, pointer);
    return voxel && { voxel, height };
  }

  function planLeaf(corner: Corner, pointer: Pointer): Plan {
    const { voxel } = corner;
    const { file, model, bounds, design } = document;
    const exact = pointer.shift ? pointer.hit?.cell : undefined;
    const span = unionBox(voxelBox(...voxel), voxelBox(...(exact ?? voxelBeside(corner, pointer) ?? voxel)));
    const box = exact ? span : new RoomFinder(model, bounds, design.leaves).fit(span, 1, voxel[1]);
    return { label: 'Draw leaf', state: addLeaf(file, box), run: finish };
  }

  return {
    label: 'Draw leaf',
    key: 'b',
    icon: 'M3 3h10v10H3zM1.5 1.5h3v3h-3zM11.5 11.5h3v3h-3z',
    ...withTwoCorners(
      [`Drag from corner to corner, or click each. ${HEIGHT_HINT}`, `Click the opposite corner. ${HEIGHT_HINT}`],
      cornerAt,
      planLeaf,
    ),
  };
}

export function splitLeafTool({ document, analysis }: Workspace): Tool {
  const way = choice({ 'across the long side': 'long', 'across X': '0', 'across Z': '2', 'into storeys': '1' });
  return {
    label: 'Split',
    key: 'x',
    icon: 'M6 3H2v10h4M10 3h4v10h-4M8 1v14',
    options: el('div', '', labelled('Split', way)),
    hint: () => 'Click in a leaf to split it there. Hold Shift to split it the other way.',
    plan({ hit, shift }) {
      const state = hit && { file: document.file, selection: analysis.selectionAt(hit.cell) };
      const box = state && boxOfSelection(state);
      if (!box) return undefined;
      if (state.selection.kind === 'rooms') return { box, refusal: ROOM_REFUSAL };
      const size = boxSize(box);
      const axis = way.value === 'long' ? (size[0] >= size[2] !== shift ? 0 : 2) : Number(way.value);
      if (size[axis] < 2) return { box, refusal: 'The leaf is too thin to be split that way.' };
      const plane = MathUtils.clamp(Math.round(hit.point[axis]), box.min[axis] + 1, box.max[axis] - 1);
      return { label: 'Split leaf', state: splitLeaf(state, axis, plane) };
    },
  };
}

export const mergeLeavesTool = (workspace: Workspace): Tool => ({
  label: 'Merge',
  key: 'j',
  icon: 'M2 3h12v10H2zM4 8h3M5.5 6.5L7 8 5.5 9.5M12 8H9M10.5 6.5L9 8l1.5 1.5',
  hint: () =>
    isLeaf(workspace.document.selection)
      ? 'Click another leaf. The two become the one box around them both.'
      : 'Click the first of the leaves to merge.',
  plan: withTwoLeaves(workspace, (other) =>
    other.kind === 'rooms' || workspace.document.selection.kind === 'rooms'
      ? { refusal: ROOM_REFUSAL }
      : { label: 'Merge leaves', state: mergeLeaves(workspace.document.state, other) },
  ),
});
