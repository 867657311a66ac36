import type { Workspace } from '../workspace.js';
import { type Selection, isLeaf, sameSelection } from '../model/items.js';
import { mergeLeaves, mergedBox } from '../model/leaf-edits.js';
import type { Pointer, Tool } from './tool.js';

/** The leaf under the pointer, unless it is the selected one. */
export function otherLeaf({ insight, document }: Workspace, { hit }: Pointer): Selection | undefined {
  const other = hit && insight.selectionAt(hit.cell);
  return other && isLeaf(other) && !sameSelection(other, document.selection) ? other : undefined;
}

export function mergeLeavesTool(workspace: Workspace): Tool {
  const { document } = workspace;
  return {
    label: 'Merge',
    key: 'j',
    icon: 'M2 3h12v10H2zM4 8h3M5.5 6.5L7 8 5.5 9.5M12 8H9M10.5 6.5L9 8l1.5 1.5',
    hint: () =>
      isLeaf(document.selection)
        ? 'Click another leaf. The two become the one box around them both.'
        : 'Click the first of the leaves to merge.',
    hover(pointer) {
      const other = otherLeaf(workspace, pointer);
      if (!other || !isLeaf(document.selection)) return other && { box: workspace.boxOf(other)! };
      const box = mergedBox(document.state, other);
      try {
        mergeLeaves(document.state, other);
        return { box, isMeasured: true };
      } catch (error) {
        return { box, refusal: (error as Error).message };
      }
    },
    click(pointer) {
      const other = otherLeaf(workspace, pointer);
      if (other && isLeaf(document.selection)) document.commit('Merge leaves', mergeLeaves(document.state, other));
      else if (other) document.select(other);
    },
  };
}
