import type { Workspace } from '../workspace.js';
import { isLeaf } from '../model/items.js';
import { otherLeaf } from './merge-leaves.js';
import type { Tool } from './tool.js';

export function whyVisibleTool(workspace: Workspace): Tool {
  const { document, insight } = workspace;
  return {
    label: 'Why visible?',
    key: 'y',
    icon: 'M1 8c4-6 10-6 14 0-4 6-10 6-14 0zM8 6a2 2 0 100 4 2 2 0 000-4z',
    hint: () =>
      isLeaf(document.selection)
        ? 'Click a green leaf to see a sightline to it from the selected leaf.'
        : 'Click the leaf to look from.',
    hover(pointer) {
      const other = otherLeaf(workspace, pointer);
      return other && { box: workspace.boxOf(other)! };
    },
    async click(pointer) {
      const other = otherLeaf(workspace, pointer);
      if (other && isLeaf(document.selection)) await insight.explain(insight.leafOf(other)!);
      else if (other) document.select(other);
    },
  };
}
