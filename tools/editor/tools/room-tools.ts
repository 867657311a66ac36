import { type Box, type Vec3, boxContains, boxSize, boxesOverlap, growBox, vec3, voxelBox } from 'voxleaf';
import { el } from '../../ui/dom.js';
import { pasteItems } from '../model/clipboard.js';
import { add, centreOf, freshName, itemsOf, shiftedBox } from '../model/items.js';
import { flightBetween, openingAt, roomBetween, sizesFor, snapToWalls } from '../model/room-plans.js';
import { input, labelled } from '../panels/controls.js';
import type { Workspace } from '../workspace.js';
import { type Corner, voxelBeside, withTwoCorners } from './corners.js';
import type { Plan, Pointer, Tool } from './tool.js';

const roomsOf = ({ document }: Workspace): Box[] => itemsOf(document.file, 'rooms');

/** Finds the place under the pointer on the storey that is in view, or on higher ground. */
function floorAt(workspace: Workspace, pointer: Pointer): Corner | undefined {
  const { hit } = pointer;
  const isFloor = hit && hit.normal[1] > 0 && hit.point[1] < workspace.cut - 0.01;
  const highest = Math.max(workspace.storey ?? -Infinity, isFloor ? hit.cell[1] : -Infinity);
  const height = highest > -Infinity ? highest : workspace.document.bounds.min[1] + 1;
  const corner: Corner = { voxel: [0, height, 0], height };
  // In a tilted view, a wall that is pointed at hides the floor behind it.
  const voxel: Vec3 | undefined =
    hit && hit.voxel[1] >= height ? [hit.voxel[0], height, hit.voxel[2]] : voxelBeside(corner, pointer);
  return voxel && { voxel, height };
}

export function roomTool(workspace: Workspace): Tool {
  const sizes = (): ReturnType<typeof sizesFor> => sizesFor(workspace.start.height);
  const snap = (voxel: Vec3): Vec3 =>
    vec3((axis) => voxel[axis] + (axis === 1 ? 0 : snapToWalls(roomsOf(workspace), axis, [voxel[axis]], sizes().snap)));

  function cornerAt(pointer: Pointer): Corner | undefined {
    const corner = floorAt(workspace, pointer);
    return corner && { ...corner, voxel: snap(corner.voxel) };
  }

  function planRoom(corner: Corner, pointer: Pointer): Plan {
    const { file } = workspace.document;
    const box = roomBetween(
      roomsOf(workspace),
      corner.voxel,
      snap(voxelBeside(corner, pointer) ?? corner.voxel),
      sizes(),
    );
    const [width, , depth] = boxSize(box);
    if (Math.min(width, depth) < sizes().doorway.width)
      return { box: growBox(box, 1), refusal: 'That is too narrow for a room. Drag further.' };
    // A new room is made of the same materials as the last one.
    const { fog: _, ...last } = file.rooms?.at(-1) ?? {};
    const room = { ...last, name: freshName(file, 'rooms', 'room'), ...box };
    return {
      label: 'Draw room',
      state: add(file, 'rooms', room),
      run: () => workspace.cutAbove(box.min[1], box.max[1]),
    };
  }

  return {
    label: 'Room',
    key: '4',
    icon: 'M2 2h12v12H2zM9 2v5M9 10v4M2 8h4',
    ...withTwoCorners(
      [
        'Drag from corner to corner to build a room. Start or end on a wall to share it.',
        'Click the opposite corner of the room.',
      ],
      cornerAt,
      planRoom,
    ),
  };
}

function planOpening(
  workspace: Workspace,
  { hit }: Pointer,
  kind: 'doorway' | 'window',
  hasDoor = false,
): Plan | undefined {
  if (!hit) return undefined;
  const { file } = workspace.document;
  const sizes = sizesFor(workspace.start.height);
  const box = openingAt(roomsOf(workspace), hit.point, sizes[kind], sizes.snap);
  if (!box) return { box: voxelBox(...hit.voxel), refusal: 'Click a wall of a room. In other walls, use Carve.' };
  if (file.openings?.some((other) => boxesOverlap(other, box)))
    return { box, refusal: 'There is an opening here already.' };
  const door = { name: freshName(file, 'doors', 'door'), ...box, motion: 'swing' as const };
  const opening = { ...box, ...(kind === 'window' && { material: 'glass' }) };
  return { label: `Add ${kind}`, state: add(hasDoor ? add(file, 'doors', door).file : file, 'openings', opening) };
}

export function doorwayTool(workspace: Workspace): Tool {
  const hasDoor = Object.assign(input('checkbox'), { checked: true });
  return {
    label: 'Doorway',
    key: '5',
    icon: 'M1 14h4V4h6v10h4',
    options: el('div', '', labelled('With a door', hasDoor)),
    hint: () => 'Click a wall of a room to cut a doorway there.',
    plan: (pointer) => planOpening(workspace, pointer, 'doorway', hasDoor.checked),
  };
}

export const windowTool = (workspace: Workspace): Tool => ({
  label: 'Window',
  key: '6',
  icon: 'M2 3h12v10H2zM8 3v10M2 8h12',
  hint: () => 'Click a wall of a room to put a window there.',
  plan: (pointer) => planOpening(workspace, pointer, 'window'),
});

export function stairsTool(workspace: Workspace): Tool {
  function planFlight(corner: Corner, pointer: Pointer): Plan {
    const { voxel } = corner;
    const room = roomsOf(workspace).find((box) => boxContains(box, ...voxel));
    if (!room) return { box: voxelBox(...voxel), refusal: 'Stairs start on the floor of a room.' };
    const { width } = sizesFor(workspace.start.height).doorway;
    const flight = flightBetween(room, voxel, voxelBeside(corner, pointer) ?? voxel, width);
    const size = boxSize(flight);
    if (size[flight.up === 'east' || flight.up === 'west' ? 0 : 2] < size[1])
      return { box: flight, refusal: `The room is too short that way: these stairs need ${size[1]} voxels.` };
    return { label: 'Add stairs', state: add(workspace.document.file, 'stairs', flight) };
  }

  return {
    label: 'Stairs',
    key: '7',
    icon: 'M2 14v-4h4V6h4V2h4v12z',
    ...withTwoCorners(
      [
        'Drag across a room, from the bottom step to the top one. The stairs lead to the storey above.',
        'Click where the top step is to be.',
      ],
      (pointer) => floorAt(workspace, pointer),
      planFlight,
    ),
  };
}

export const pasteTool = (workspace: Workspace, finish: () => void): Tool => ({
  label: 'Paste',
  key: 'ctrl+v',
  icon: '',
  hint: () => 'Click where the copy is to go. It can be on another storey.',
  plan(pointer) {
    const [corner, { clipboard: clip, storey = 0 }] = [floorAt(workspace, pointer), workspace];
    if (!corner || !clip) return undefined;
    const { box, file } = clip;
    const offset = vec3((axis) => {
      if (axis === 1) return file.rooms ? corner.height - box.min[1] : storey - (clip.storey ?? storey);
      const by = corner.voxel[axis] - Math.floor(centreOf(box)[axis]);
      const [walls, { snap }] = [[box.min[axis] - 1 + by, box.max[axis] + by], sizesFor(workspace.start.height)];
      return by + (file.rooms ? snapToWalls(roomsOf(workspace), axis, walls, snap) : 0);
    });
    const state = pasteItems(workspace.document.file, clip, offset);
    return { label: 'Paste', state, box: file.rooms && shiftedBox(box, offset), run: finish };
  },
});
