import { type Box, type Vec3, vec3 } from 'voxleaf';
import type { Workspace } from '../workspace.js';
import { NOUNS, boxOfSelection, centreOf, shifted, shiftedBox, withFields } from '../model/items.js';
import { moveBox, obstaclesOf, resizeBox } from '../model/leaf-edits.js';
import { alongAxis, crossLevel } from '../model/pick.js';
import type { Drag, Pointer } from './tool.js';

/** Leaves and doors move by whole voxels, and everything else by this step. */
export const FINE_STEP = 0.25;

export const snap = (value: number, step = FINE_STEP): number => Math.round(value / step) * step + 0;

function commitBox(workspace: Workspace, verb: string, box: Box): void {
  const { state } = workspace.document;
  if (JSON.stringify(box) !== JSON.stringify(boxOfSelection(state)))
    workspace.document.commit(`${verb} ${NOUNS[state.selection.kind]}`, withFields(state, { ...box }));
}

/** Returns the box that the selection would have after a move, and a function that makes the move. */
export function planMove(workspace: Workspace, wanted: Vec3): { box: Box; commit(): void } | undefined {
  const { document, selectedBox } = workspace;
  const { state } = document;
  const { selection } = state;
  if (!selectedBox) return undefined;
  if (boxOfSelection(state)) {
    const box = moveBox(
      selectedBox,
      vec3((axis) => snap(wanted[axis], 1)),
      obstaclesOf(state),
    );
    return { box, commit: () => commitBox(workspace, 'Move', box) };
  }
  const offset = vec3((axis) => snap(wanted[axis]));
  const placed = 'index' in selection ? document.design[selection.kind][selection.index] : workspace.start;
  const commit = (): void => {
    if ('position' in placed && offset.some(Boolean))
      document.commit(
        `Move ${NOUNS[selection.kind]}`,
        withFields(state, { position: shifted(placed.position, offset) }),
      );
  };
  return { box: shiftedBox(selectedBox, offset), commit };
}

function dragBy(workspace: Workspace, offsetOf: (pointer: Pointer) => Vec3 | undefined): Drag {
  let offset: Vec3 = [0, 0, 0];
  const plan = (pointer: Pointer): ReturnType<typeof planMove> =>
    planMove(workspace, (offset = offsetOf(pointer) ?? offset));
  return { move: plan, end: (pointer) => plan(pointer)?.commit() };
}

/** How far a pointer has gone along an axis through a point, since it was at `first`. */
function travelAlong(anchor: Vec3, axis: number, first: Pointer): (pointer: Pointer) => number {
  const from = alongAxis(first.ray, anchor, axis);
  return ({ ray }) => (from === undefined ? 0 : (alongAxis(ray, anchor, axis) ?? from) - from);
}

/** Moves the selection at its own height. */
export function dragAcross(workspace: Workspace, first: Pointer): Drag | undefined {
  const [, height] = centreOf(workspace.selectedBox!);
  const from = crossLevel(first.ray, height);
  if (!from) return undefined;
  return dragBy(workspace, ({ ray }) => {
    const to = crossLevel(ray, height);
    return to && [to[0] - from[0], 0, to[2] - from[2]];
  });
}

export function dragUpright(workspace: Workspace, first: Pointer): Drag {
  const travel = travelAlong(centreOf(workspace.selectedBox!), 1, first);
  return dragBy(workspace, (pointer) => [0, travel(pointer), 0]);
}

/** Resizes the selected leaf or door. */
export function dragSide(workspace: Workspace, side: number, first: Pointer): Drag {
  const box = workspace.selectedBox!;
  const obstacles = obstaclesOf(workspace.document.state);
  const travel = travelAlong(centreOf(box), side >> 1, first);
  const resized = (pointer: Pointer): Box => resizeBox(box, side, snap(travel(pointer), 1), obstacles);
  return {
    move: (pointer) => ({ box: resized(pointer), isMeasured: true }),
    end: (pointer) => commitBox(workspace, 'Resize', resized(pointer)),
  };
}
