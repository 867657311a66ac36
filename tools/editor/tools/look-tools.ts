import { Box3, Vector3 } from 'three';
import { boxVolume } from 'voxleaf';
import { NOTHING, type Selection, isLeaf, sameSelection } from '../model/items.js';
import type { Workspace } from '../workspace.js';
import { dragAcross } from './drags.js';
import type { Plan, Planner, Pointer, Tool } from './tool.js';

const CAMERA_HINTS = {
  orbit: 'Drag to turn, right-drag to pan, scroll to zoom.',
  plan: 'Drag to pan, scroll to zoom.',
  inside: 'Drag to look, W A S D to move, E and Q to rise and sink.',
};

const [bounds, point] = [new Box3(), new Vector3()];

/** Picks the smallest object in front of the voxels, since a cup lies in its table's box, or else the leaf. */
function pick({ shownMarkers, shownProps, analysis }: Workspace, { ray, hit }: Pointer): Selection {
  const reach = (hit?.distance ?? Infinity) + 0.1;
  const crossed = [...shownMarkers, ...shownProps].filter(({ box: { min, max } }) => {
    bounds.min.fromArray(min);
    bounds.max.fromArray(max);
    return !bounds.containsPoint(ray.origin) && ray.intersectBox(bounds, point) && point.distanceTo(ray.origin) < reach;
  });
  const [smallest] = crossed.sort((a, b) => boxVolume(a.box) - boxVolume(b.box));
  return smallest?.selection ?? (hit ? analysis.selectionAt(hit.cell) : NOTHING);
}

export function selectTool(workspace: Workspace): Tool {
  const { document } = workspace;
  return {
    label: 'Select',
    key: 'v',
    icon: 'M3 2l10 5.5-4.5 1.2L7 13.5z',
    showsHandles: true,
    hint() {
      if (isLeaf(document.selection))
        return 'Green is what this leaf may see. Drag a dot to resize it, or the ring to move it. Esc deselects.';
      if (workspace.selectedBox)
        return 'Drag it to move it, or nudge it with the arrow keys. R turns it, and Delete removes it.';
      return `Click a room to see what it sees. ${CAMERA_HINTS[workspace.cameras.kind]}`;
    },
    plan(pointer) {
      const selection = pick(workspace, pointer);
      return sameSelection(selection, document.selection) ? undefined : { state: { file: document.file, selection } };
    },
    press(pointer) {
      const isObject = workspace.selectedBox && !isLeaf(document.selection);
      const isHeld = isObject && sameSelection(pick(workspace, pointer), document.selection);
      return isHeld ? dragAcross(workspace, pointer) : undefined;
    },
  };
}

/** Plans for a tool that needs two leaves. The first click selects one, and `planSecond` is given the other. */
export const withTwoLeaves =
  ({ analysis, document }: Workspace, planSecond: (other: Selection) => Plan): Planner =>
  ({ hit }) => {
    const other = hit && analysis.selectionAt(hit.cell);
    if (!other || !isLeaf(other) || sameSelection(other, document.selection)) return undefined;
    return isLeaf(document.selection) ? planSecond(other) : { state: { file: document.file, selection: other } };
  };

export function whyVisibleTool(workspace: Workspace): Tool {
  const { document, analysis } = workspace;
  return {
    label: 'Why visible?',
    key: 'y',
    icon: 'M1 8c4-6 10-6 14 0-4 6-10 6-14 0zM8 6a2 2 0 100 4 2 2 0 000-4z',
    hint: () =>
      isLeaf(document.selection)
        ? 'Click a green leaf to see a sightline to it from the selected leaf.'
        : 'Click the leaf to look from.',
    plan: withTwoLeaves(workspace, (selection) => ({
      box: workspace.boxOf({ file: document.file, selection }),
      run: () => analysis.explain(analysis.leafOf(selection)!),
    })),
  };
}
