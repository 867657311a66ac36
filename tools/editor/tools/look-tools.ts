import { Box3, Vector3 } from 'three';
import { type Box, boxEncloses, boxVolume, unionBox, voxelBox } from 'voxleaf';
import {
  type Item,
  NOTHING,
  type Selection,
  centreOf,
  isLeaf,
  leafItems,
  sameSelection,
  selectedItems,
  selectionOf,
} from '../model/items.js';
import type { Workspace } from '../workspace.js';
import { type Corner, voxelBeside, withTwoCorners } from './corners.js';
import { dragAcross } from './drags.js';
import type { Plan, Planner, Pointer, Tool } from './tool.js';

const CAMERA_HINTS = {
  orbit: 'Drag to turn, right-drag to pan, scroll to zoom.',
  plan: 'Drag to pan, scroll to zoom.',
  inside: 'Drag to look, W A S D to move, E and Q to rise and sink.',
};

const [bounds, point] = [new Box3(), new Vector3()];

/** Picks the smallest object in front of the voxels, since a cup lies in its table's box, or else the leaf. */
function pick({ shownMarkers, shownProps, analysis, document }: Workspace, { ray, hit }: Pointer): Selection {
  const reach = (hit?.distance ?? Infinity) + 0.1;
  const crossed = [...shownMarkers, ...shownProps].filter(({ box: { min, max } }) => {
    bounds.min.fromArray(min);
    bounds.max.fromArray(max);
    return !bounds.containsPoint(ray.origin) && ray.intersectBox(bounds, point) && point.distanceTo(ray.origin) < reach;
  });
  const [smallest, next] = crossed.sort((a, b) => boxVolume(a.box) - boxVolume(b.box));
  // A door fills its doorway, which a second click selects.
  if (next?.selection.kind === 'openings' && sameSelection(smallest.selection, document.selection))
    return next.selection;
  return smallest?.selection ?? (hit ? analysis.selectionAt(hit.cell) : NOTHING);
}

/** Adds an item to the selection, or takes it out. */
function toggled(selection: Selection, item: Item): Selection {
  const items = selectedItems(selection);
  const others = items.filter((other) => !sameSelection(other, item));
  return selectionOf(others.length < items.length ? others : [...items, item]);
}

export function selectTool(workspace: Workspace): Tool {
  const { document } = workspace;
  return {
    label: 'Select',
    key: 'v',
    icon: 'M3 2l10 5.5-4.5 1.2L7 13.5z',
    showsHandles: true,
    hint() {
      if (document.selection.kind === 'rooms')
        return 'Drag a dot to move a wall, or the ring to move the room with all that is in it. Leaves shows what it may see.';
      if (isLeaf(document.selection))
        return 'Green is what this leaf may see. Drag a dot to resize it, or the ring to move it. Esc deselects.';
      if (workspace.selectedBox)
        return 'Drag it to move it, or nudge it with the arrow keys. R turns it, and Delete removes it. Shift+click selects more.';
      return `Click a room to see what it sees. ${CAMERA_HINTS[workspace.cameras.kind]}`;
    },
    plan(pointer) {
      const picked = pick(workspace, pointer);
      const selection = pointer.shift && 'index' in picked ? toggled(document.selection, picked) : picked;
      return sameSelection(selection, document.selection) ? undefined : { state: { file: document.file, selection } };
    },
    press(pointer) {
      const isObject = workspace.selectedBox && !isLeaf(document.selection);
      const picked = pick(workspace, pointer);
      const isDoorway = picked.kind === 'openings' || picked.kind === 'doors';
      const isSameBox =
        isDoorway &&
        boxEncloses(
          workspace.boxOf({ file: document.file, selection: picked })!,
          workspace.selectedBox ?? document.bounds,
        );
      const isHeld =
        isObject &&
        (isSameBox ||
          [document.selection, ...selectedItems(document.selection)].some((one) => sameSelection(one, picked)));
      return isHeld ? dragAcross(workspace, pointer) : undefined;
    },
  };
}

export function selectAreaTool(workspace: Workspace, finish: () => void): Tool {
  const { document } = workspace;

  function cornerAt(pointer: Pointer): Corner | undefined {
    const height = workspace.storey ?? pointer.hit?.cell[1] ?? document.bounds.min[1];
    const voxel = voxelBeside({ voxel: [0, height, 0], height }, pointer);
    return voxel && { voxel, height };
  }

  /** Selects the things on the storey in view whose middles are in the rectangle. A leaf must be wholly in it. */
  function planArea(corner: Corner, pointer: Pointer): Plan {
    const { file, design } = document;
    const box = unionBox(voxelBox(...corner.voxel), voxelBox(...(voxelBeside(corner, pointer) ?? corner.voxel)));
    const isIn = ({ min, max }: Box): boolean =>
      max[1] > corner.height && [0, 2].every((axis) => min[axis] >= box.min[axis] && max[axis] <= box.max[axis]);
    const leaves = leafItems(file).filter(
      (_, at) => design.leaves[at].min[1] < workspace.cut && isIn(design.leaves[at]),
    );
    const objects = [...workspace.shownMarkers, ...workspace.shownProps]
      .filter((object) => isIn({ min: centreOf(object.box), max: centreOf(object.box) }))
      .flatMap(({ selection }) => selectedItems(selection));
    return { box, state: { file, selection: selectionOf([...leaves, ...objects]) }, run: finish };
  }

  return {
    label: 'Select area',
    key: '9',
    icon: 'M2 4V2h2M7 2h2M12 2h2v2M14 7v2M14 12v2h-2M9 14H7M4 14H2v-2M2 9V7',
    ...withTwoCorners(
      ['Drag a rectangle around the things to move, copy or delete together.', 'Click the opposite corner.'],
      cornerAt,
      planArea,
    ),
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
    begin: () => (workspace.shows.leaves = true),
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
