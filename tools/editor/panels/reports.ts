import { el, formatCount } from '../../ui/dom.js';
import type { Analysis, Costs, Explanation } from '../model/analysis.js';
import { greatest } from '../view/tints.js';
import type { Workspace } from '../workspace.js';
import { type Child, keyCap, live, rowButton } from './controls.js';

/** How many of the costliest leaves in a PVS are listed. */
const COSTLIEST = 5;

const BUILDING_STEPS = [
  'Choose Room, and drag out rooms side by side.',
  'Add doorways, windows and stairs, and then go to the storey above.',
];

const formatBytes = (bytes: number): string =>
  bytes < 2 ** 20 ? `${formatCount(Math.round(bytes / 2 ** 10))} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;

const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

function table(rows: string[][]): HTMLElement {
  const cellsOf = (row: number): HTMLElement[] => rows[row].map((text, at) => el(row && at ? 'td' : 'th', '', text));
  return el('table', '', ...rows.map((_, row) => el('tr', '', ...cellsOf(row))));
}

function explain(analysis: Analysis, { to, isInPvs, line }: Explanation): string {
  const name = analysis.nameOf(to);
  if (!isInPvs) return `Hidden: ${name} is not in this PVS, so it is never drawn from here.`;
  if (!line) return `No sightline to ${name} was found. It is in the PVS only to be safe.`;
  const [from, end] = line.map((point) => point.map((value) => value.toFixed(1)).join(', '));
  return `The white line is a clear sightline to ${name}, from (${from}) to (${end}).`;
}

function costliest(analysis: Analysis, others: number[], { triangles, propTriangles }: Costs): Child[] {
  const costOf = (leaf: number): number => triangles[leaf] + propTriangles[leaf];
  const leaves = others.filter((leaf) => costOf(leaf) > 0).sort((a, b) => costOf(b) - costOf(a));
  const rows = leaves.slice(0, COSTLIEST).map((leaf) => {
    const row = rowButton('', analysis.nameOf(leaf), formatCount(costOf(leaf)), () => analysis.explain(leaf));
    row.append(el('em', '', 'Why?'));
    return row;
  });
  return [rows.length > 0 && el('h3', '', 'Costliest leaves in its PVS'), ...rows];
}

/** Shows what the selected leaf sees, and what that costs. */
function leafReport(analysis: Analysis): Child[] {
  const { tree, leaf, pvs } = analysis.leaves ?? {};
  if (!tree || leaf === undefined || !pvs) return [];
  const costs = analysis.costs?.tree === tree ? analysis.costs : undefined;
  const row = (label: string, values: Float64Array | undefined, format = formatCount): string[] => {
    if (!values) return [label, '…', '…', ''];
    const seen = pvs.reduce((total, other) => total + values[other], 0);
    const share = (100 * seen) / Math.max(1, sum(values));
    return [label, format(values[leaf]), format(seen), `${share.toFixed(share < 10 ? 1 : 0)}%`];
  };
  const others = [...pvs].filter((other) => other !== leaf);
  return [
    table([
      ['', 'Itself', 'Its PVS', 'Share'],
      row('Leaves', new Float64Array(tree.count).fill(1)),
      row('Triangles', costs?.triangles),
      ...(costs?.propTriangles.some(Boolean) ? [row('In props', costs.propTriangles)] : []),
      row('Bytes', costs?.bytes, formatBytes),
    ]),
    analysis.explanation && el('p', 'explanation', explain(analysis, analysis.explanation)),
    ...(costs ? costliest(analysis, others, costs) : []),
  ];
}

/** Shows the way to start, and the whole level's figures. */
const levelReport = ({ analysis: { costs, heat }, document }: Workspace): Child[] => [
  el('h3', '', 'Where to start'),
  el(
    'ol',
    '',
    ...(document.file.voxels ? [] : BUILDING_STEPS.map((step) => el('li', '', step))),
    el('li', '', 'Click a room to see its PVS: all that may be seen from it.'),
    el('li', '', 'Find costly rooms with the heat map ', keyCap('h'), '.'),
    el('li', '', 'Fit a leaf to a room ', keyCap('f'), ', or add doors ', keyCap('o'), ' and props ', keyCap('m'), '.'),
    el('li', '', 'Walk the level ', keyCap('p'), ', then save it and export the pack.'),
  ),
  el('h3', '', 'In all'),
  costs &&
    table([
      [],
      ['Leaves', formatCount(costs.tree.count)],
      ['Triangles', formatCount(sum(costs.triangles) + sum(costs.propTriangles))],
      ['  in the median PVS', heat ? formatCount(heat.triangles.toSorted()[heat.triangles.length >> 1]) : '…'],
      ['  in the costliest PVS', heat ? formatCount(greatest(heat.triangles)) : '…'],
      ['Voxel meshes', formatBytes(sum(costs.bytes))],
    ]),
];

export const createReport = (workspace: Workspace): HTMLElement =>
  live('div', 'report', () =>
    workspace.document.selection.kind === 'level' ? levelReport(workspace) : leafReport(workspace.analysis),
  );
