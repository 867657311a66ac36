import { type Box, type Vec3, boxSize, vec3 } from 'voxleaf';
import { changeFields, moveItems, roomsAtWall, withContents } from '../model/contents.js';
import { type Fields, NOUNS, boxOfSelection, centreOf, selectedItems, shifted } from '../model/items.js';
import { moveBox, obstaclesOf, resizeBox } from '../model/leaf-edits.js';
import { alongAxis, crossPlane } from '../model/pick.js';
import type { Workspace } from '../workspace.js';
import type { Plan, Planner, Pointer } from './tool.js';

/** Whatever has corners moves by whole voxels, and everything else by this step. */
const FINE_STEP = 0.25;

export const snap = (value: number, step = FINE_STEP): number => Math.round(value / step) * step + 0;

/** A drag that ends where it began changes nothing, and so leaves an automatic leaf automatic. */
function planChange({ document: { state } }: Workspace, verb: string, from: Box | Fields, to: Box | Fields): Plan {
  if (JSON.stringify(from) === JSON.stringify(to)) return {};
  return { label: `${verb} ${NOUNS[state.selection.kind]}`, state: changeFields(state, { ...to }) };
}

/** The step by which the selection moves. */
export const stepOf = ({ document: { file, selection } }: Workspace): number =>
  [selection, ...selectedItems(selection)].some((one) => boxOfSelection({ file, selection: one })) ? 1 : FINE_STEP;

export function planMove(workspace: Workspace, offset: Vec3): Plan {
  const { state, file, selection } = workspace.document;
  const box = boxOfSelection(state);
  const items = selectedItems(selection);
  let by = vec3((axis) => snap(offset[axis], stepOf(workspace)));
  if (box) {
    const [width, , depth] = boxSize(box);
    const isOpening =
      selection.kind === 'openings' || (selection.kind === 'doors' && withContents(file, items).size > 1);
    // An opening slides along its wall.
    if (isOpening && width !== depth) by[width < depth ? 0 : 2] = 0;
    const moved = moveBox(box, by, obstaclesOf(state));
    if (selection.kind === 'automatic') return planChange(workspace, 'Move', box, moved);
    by = vec3((axis) => moved.min[axis] - box.min[axis]);
  }
  if (!workspace.selectedBox || !by.some(Boolean)) return {};
  if (selection.kind === 'start')
    return planChange(workspace, 'Move', {}, { position: shifted(workspace.start.position, by) });
  return { label: `Move ${NOUNS[selection.kind]}`, state: { file: moveItems(file, items, by), selection } };
}

/** Measures how far a pointer has gone along an axis through the selection, since it was at `first`. */
function travelAlong({ selectedBox }: Workspace, axis: number, first: Pointer): (pointer: Pointer) => number {
  const anchor = centreOf(selectedBox!);
  const from = alongAxis(first.ray, anchor, axis);
  return ({ ray }) => (from === undefined ? 0 : (alongAxis(ray, anchor, axis) ?? from) - from);
}

/** Moves the selection at its own height. */
export function dragAcross(workspace: Workspace, first: Pointer): Planner | undefined {
  const [, height] = centreOf(workspace.selectedBox!);
  const from = crossPlane(first.ray, height);
  if (!from) return undefined;
  let to = from;
  return ({ ray }) => {
    to = crossPlane(ray, height) ?? to;
    return planMove(workspace, [to[0] - from[0], 0, to[2] - from[2]]);
  };
}

export function dragUpright(workspace: Workspace, first: Pointer): Planner {
  const travel = travelAlong(workspace, 1, first);
  return (pointer) => planMove(workspace, [0, travel(pointer), 0]);
}

/** Resizes the selected box. */
export function dragSide(workspace: Workspace, side: number, first: Pointer): Planner {
  const box = workspace.selectedBox!;
  const { state, file, selection } = workspace.document;
  // The rooms that share the wall are no obstacles, since they follow it.
  const moving = selection.kind === 'rooms' ? roomsAtWall(file.rooms!, file.rooms![selection.index], side) : undefined;
  const obstacles = obstaclesOf(state, moving);
  const travel = travelAlong(workspace, side >> 1, first);
  return (pointer) => planChange(workspace, 'Resize', box, resizeBox(box, side, snap(travel(pointer), 1), obstacles));
}
