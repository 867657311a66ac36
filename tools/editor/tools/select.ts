import { Box3, Ray, Vector3 } from 'three';
import { boxVolume } from 'voxleaf';
import type { Workspace } from '../workspace.js';
import { NOTHING, type Selection, isLeaf, sameSelection } from '../model/items.js';
import { dragAcross } from './drags.js';
import type { Pointer, Tool } from './tool.js';

const CAMERA_HINTS = {
  orbit: 'Drag to turn, right-drag to pan, scroll to zoom.',
  plan: 'Drag to pan, scroll to zoom.',
  inside: 'Drag to look, W A S D to move, E and Q to rise and sink.',
};

const [bounds, point] = [new Box3(), new Vector3()];

export function selectTool(workspace: Workspace): Tool {
  const { document } = workspace;

  /** Picks the smallest thing in front of the voxels, since a cup lies in its table's box, or else the leaf. */
  function pick({ ray, hit }: Pointer): Selection {
    const reach = (hit?.distance ?? Infinity) + 0.1;
    const line = new Ray(new Vector3(...ray.origin), new Vector3(...ray.direction));
    const crossed = Object.values(workspace.shownThings)
      .flat()
      .filter(({ box: { min, max } }) => {
        bounds.min.fromArray(min);
        bounds.max.fromArray(max);
        return (
          !bounds.containsPoint(line.origin) &&
          line.intersectBox(bounds, point) &&
          point.distanceTo(line.origin) < reach
        );
      });
    const [thing] = crossed.sort((a, b) => boxVolume(a.box) - boxVolume(b.box));
    return thing?.selection ?? (hit ? workspace.insight.selectionAt(hit.cell) : NOTHING);
  }

  return {
    label: 'Select',
    key: 'v',
    icon: 'M3 2l10 5.5-4.5 1.2L7 13.5z',
    showsHandles: true,
    hint() {
      if (isLeaf(document.selection))
        return 'Green is what this leaf may see. Drag a dot to resize it, or the ring to move it. Esc lets go.';
      if (workspace.selectedBox)
        return 'Drag it to move it, or nudge it with the arrow keys. R turns it, and Delete removes it.';
      return `Click a room to see what it sees. ${CAMERA_HINTS[workspace.cameras.kind]}`;
    },
    hover(pointer) {
      const selection = pick(pointer);
      const box = sameSelection(selection, document.selection) ? undefined : workspace.boxOf(selection);
      return box && { box };
    },
    press(pointer) {
      const isHeld =
        workspace.selectedBox && !isLeaf(document.selection) && sameSelection(pick(pointer), document.selection);
      return isHeld ? dragAcross(workspace, pointer) : undefined;
    },
    click: (pointer) => document.select(pick(pointer)),
  };
}
