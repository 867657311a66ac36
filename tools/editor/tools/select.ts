import { boxVolume } from 'voxleaf';
import type { Editor } from '../editor.js';
import { NOTHING, type Selection, isLeaf, sameSelection } from '../model/items.js';
import { crossBox } from '../model/pick.js';
import { dragAcross } from './drags.js';
import type { Pointer, Tool } from './tool.js';

const CAMERA_HINTS = {
  orbit: 'Drag to turn, right-drag to pan, scroll to zoom.',
  plan: 'Drag to pan, scroll to zoom.',
  inside: 'Drag to look, W A S D to move, E and Q to rise and sink.',
};

export function selectTool(editor: Editor): Tool {
  const { document } = editor;

  /** The smallest thing in front of the voxels, since a cup lies within the box of its table. Or else the leaf. */
  function pick({ ray, hit }: Pointer): Selection {
    const reach = (hit?.distance ?? Infinity) + 0.1;
    const crossed = Object.values(editor.shownThings).flatMap((things) =>
      things.filter(({ box }) => {
        const [enter] = crossBox(ray, box) ?? [-1];
        return enter > 0 && enter < reach;
      }),
    );
    const [thing] = crossed.sort((a, b) => boxVolume(a.box) - boxVolume(b.box));
    return thing?.selection ?? (hit ? editor.insight.selectionAt(hit.cell) : NOTHING);
  }

  return {
    label: 'Select',
    key: 'v',
    icon: 'M3 2l10 5.5-4.5 1.2L7 13.5z',
    showsHandles: true,
    hint() {
      if (isLeaf(document.selection))
        return 'Green is what this leaf may see. Drag a dot to resize it, or the ring to move it. Esc lets go.';
      if (editor.selectedBox)
        return 'Drag it to move it, or nudge it with the arrow keys. R turns it, and Delete removes it.';
      return `Click a room to see what it sees. ${CAMERA_HINTS[editor.cameras.kind]}`;
    },
    hover(pointer) {
      const selection = pick(pointer);
      const box = sameSelection(selection, document.selection) ? undefined : editor.boxOf(selection);
      return box && { box };
    },
    press(pointer) {
      const isHeld =
        editor.selectedBox && !isLeaf(document.selection) && sameSelection(pick(pointer), document.selection);
      return isHeld ? dragAcross(editor, pointer) : undefined;
    },
    click: (pointer) => document.select(pick(pointer)),
  };
}
