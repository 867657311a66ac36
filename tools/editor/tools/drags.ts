import { type Box, type Vec3, vec3 } from 'voxleaf';
import { type Fields, NOUNS, boxOfSelection, centreOf, shifted, withFields } from '../model/items.js';
import { moveBox, obstaclesOf, resizeBox } from '../model/leaf-edits.js';
import { alongAxis, crossPlane } from '../model/pick.js';
import type { Workspace } from '../workspace.js';
import type { Plan, Planner, Pointer } from './tool.js';

/** Leaves and doors move by whole voxels, and everything else by this step. */
export const FINE_STEP = 0.25;

export const snap = (value: number, step = FINE_STEP): number => Math.round(value / step) * step + 0;

/** A drag that ends where it began changes nothing, and so leaves an automatic leaf automatic. */
function planChange({ document: { state } }: Workspace, verb: string, from: Box | Fields, to: Box | Fields): Plan {
  if (JSON.stringify(from) === JSON.stringify(to)) return {};
  return { label: `${verb} ${NOUNS[state.selection.kind]}`, state: withFields(state, { ...to }) };
}

export function planMove(workspace: Workspace, offset: Vec3): Plan {
  const { state, selection, design } = workspace.document;
  const box = boxOfSelection(state);
  const snapped = vec3((axis) => snap(offset[axis], box ? 1 : FINE_STEP));
  if (box) return planChange(workspace, 'Move', box, moveBox(box, snapped, obstaclesOf(state)));
  const item = 'index' in selection ? design[selection.kind][selection.index] : workspace.start;
  if (!workspace.selectedBox || !('position' in item) || !snapped.some(Boolean)) return {};
  return planChange(workspace, 'Move', {}, { position: shifted(item.position, snapped) });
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

/** Resizes the selected leaf or door. */
export function dragSide(workspace: Workspace, side: number, first: Pointer): Planner {
  const box = workspace.selectedBox!;
  const obstacles = obstaclesOf(workspace.document.state);
  const travel = travelAlong(workspace, side >> 1, first);
  return (pointer) => planChange(workspace, 'Resize', box, resizeBox(box, side, snap(travel(pointer), 1), obstacles));
}
