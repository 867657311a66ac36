import { effect } from '@preact/signals-core';
import { el, formatCount } from '../../ui/dom.js';
import type { Workspace } from '../workspace.js';
import type { Costs } from '../model/insight.js';
import { greatest } from '../view/tints.js';
import { keyCap } from './controls.js';
import { formatBytes, sum, table } from './leaf-report.js';

function figures({ tree, triangles, propTriangles, bytes }: Costs, heat: Float64Array | undefined): HTMLElement {
  const median = heat?.toSorted()[heat.length >> 1];
  return table([
    [],
    ['Leaves', formatCount(tree.count)],
    ['Triangles', formatCount(sum(triangles) + sum(propTriangles))],
    ['  in the median PVS', median === undefined ? '…' : formatCount(median)],
    ['  in the costliest PVS', heat ? formatCount(greatest(heat)) : '…'],
    ['Voxel meshes', formatBytes(sum(bytes))],
  ]);
}

const STEPS: (string | [key: string])[][] = [
  ['Click a room to see its PVS: all that may be seen from it.'],
  ['Find costly rooms with the heat map ', ['h'], '.'],
  ['Fit a leaf to a room ', ['f'], ', or add doors ', ['o'], ' and props ', ['m'], '.'],
  ['Walk the level ', ['p'], ', then save it and export the pack.'],
];

/** The whole level's figures and the way to start, while nothing is selected. */
export function createLevelReport({ insight, document }: Workspace): HTMLElement {
  const totals = el('div');
  const steps = STEPS.map((parts) =>
    el('li', '', ...parts.map((part) => (typeof part === 'string' ? part : keyCap(part[0])))),
  );
  const element = el(
    'div',
    'report',
    el('h3', '', 'Where to start'),
    el('ol', '', ...steps),
    el('h3', '', 'In all'),
    totals,
  );
  effect(() => void (element.hidden = document.selection.kind !== 'level'));
  effect(() => insight.costs && totals.replaceChildren(figures(insight.costs, insight.heat?.triangles)));
  return element;
}
