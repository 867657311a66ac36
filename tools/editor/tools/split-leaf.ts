import { MathUtils } from 'three';
import { type Box, boxSize, splitBox } from 'voxleaf';
import { el } from '../../ui/dom.js';
import type { Workspace } from '../workspace.js';
import type { State } from '../model/items.js';
import { splitLeaf } from '../model/leaf-edits.js';
import { choice, labelled } from '../panels/controls.js';
import type { Pointer, Tool } from './tool.js';

const WAYS = { 'across the long side': 'long', 'across X': '0', 'across Z': '2', 'into storeys': '1' };

export function splitLeafTool(workspace: Workspace): Tool {
  const way = choice(WAYS);

  function cutAt({ hit, shift }: Pointer): { state: State; axis: number; plane: number; low: Box } | undefined {
    const selection = hit && workspace.insight.selectionAt(hit.cell);
    const box = selection && workspace.boxOf(selection);
    if (!hit || !selection || !box) return undefined;
    const [width, , depth] = boxSize(box);
    const axis = way.value === 'long' ? (width >= depth !== shift ? 0 : 2) : Number(way.value);
    const plane = MathUtils.clamp(Math.round(hit.point[axis]), box.min[axis] + 1, box.max[axis] - 1);
    return { state: { file: workspace.document.file, selection }, axis, plane, low: splitBox(box, axis, plane)[0] };
  }

  return {
    label: 'Split',
    key: 'x',
    icon: 'M6 3H2v10h4M10 3h4v10h-4M8 1v14',
    options: el('div', '', labelled('Split', way)),
    hint: () => 'Click in a leaf to split it there. Hold Shift to split it the other way.',
    hover(pointer) {
      const cut = cutAt(pointer);
      return cut && { box: cut.low, isMeasured: true };
    },
    click(pointer) {
      const cut = cutAt(pointer);
      if (cut) workspace.document.commit('Split leaf', splitLeaf(cut.state, cut.axis, cut.plane));
    },
  };
}
