import { boxSize, boxesOverlap, growBox } from 'voxleaf';
import { el, formatCount } from '../../ui/dom.js';
import type { Analysis, Costs, Explanation } from '../model/analysis.js';
import { SIDES, centreOf } from '../model/items.js';
import { greatest } from '../view/tints.js';
import type { Workspace } from '../workspace.js';
import { type Child, keyCap, live, rowButton } from './controls.js';

/** How many of the costliest leaves in a PVS, or of those over the budget, are listed. */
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

function explain(analysis: Analysis, { to, isInPvs, isInClosedPvs, line, doors }: Explanation): string {
  const name = analysis.nameOf(to);
  if (!isInPvs) return `Hidden: ${name} is not in this PVS, so it is never drawn from here.`;
  const whenClosed = isInClosedPvs ? '' : ' With doors closed, it is hidden.';
  if (!line) return `No sightline to ${name} was found. It is in the PVS only to be safe.${whenClosed}`;
  const [from, end] = line.map((point) => point.map((value) => value.toFixed(1)).join(', '));
  if (doors.length === 0)
    return `The white line is a clear sightline to ${name}, from (${from}) to (${end}).${analysis.hasDoors ? ' No door is in its way.' : ''}`;
  const through = doors.map((door) => `"${door}"`).join(' and ');
  return `The white line reaches ${name} only while ${through} ${doors.length > 1 ? 'are' : 'is'} open.${whenClosed || ' With doors closed, it stays in the PVS only to be safe.'}`;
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

/** Lists the openings by the numbers that they have in the view. */
function openings({ analysis, document, cameras, start }: Workspace): Child[] {
  const rows = analysis.costliestOpenings.map(({ side, face, triangles }, at) => {
    const door = document.design.doors.find((box) => boxesOverlap(growBox(box, 0.5), face));
    const name = door?.name ?? `${SIDES[side]}, ${boxSize(face).filter(Boolean).join(' × ')}`;
    const middle = centreOf(face);
    const zoom = (): void => cameras.frame(growBox({ min: middle, max: middle }, 3 * start.height));
    return rowButton('opening', `${at + 1}. ${name}`, formatCount(triangles), zoom);
  });
  return [rows.length > 0 && el('h3', '', 'Triangles seen through each opening'), ...rows];
}

/** Shows what the selected leaf sees, and what that costs. */
function leafReport(workspace: Workspace): Child[] {
  const { analysis, document } = workspace;
  const { tree, leaf, pvs, readings } = analysis.leaves ?? {};
  if (!tree || leaf === undefined || !pvs || !readings) return [];
  const costs = analysis.costs?.tree === tree ? analysis.costs : undefined;
  const row = (label: string, values: Float64Array | undefined, format = formatCount): string[] => {
    if (!values) return [label, '…', '…', ''];
    const [open, closed] = [readings.open, readings.closed].map((seen) =>
      seen.reduce((total, other) => total + values[other], 0),
    );
    const share = (100 * open) / Math.max(1, sum(values));
    return [
      label,
      format(values[leaf]),
      format(open),
      analysis.hasDoors ? format(closed) : `${share.toFixed(share < 10 ? 1 : 0)}%`,
    ];
  };
  const others = [...pvs].filter((other) => other !== leaf);
  const over = (analysis.heat?.tree === tree ? analysis.heat.triangles[leaf] : 0) - (document.file.budget ?? Infinity);
  return [
    table([
      ['', 'Itself', ...(analysis.hasDoors ? ['PVS, doors\nopen', 'PVS,\nclosed'] : ['Its PVS', 'Share'])],
      row('Leaves', new Float64Array(tree.count).fill(1)),
      row('Triangles', costs?.triangles),
      ...(costs?.propTriangles.some(Boolean) ? [row('In props', costs.propTriangles)] : []),
      row('Bytes', costs?.bytes, formatBytes),
    ]),
    over > 0 && el('p', 'problem', `Its PVS is ${formatCount(over)} triangles over the budget.`),
    analysis.explanation && el('p', 'explanation', explain(analysis, analysis.explanation)),
    ...openings(workspace),
    ...(costs ? costliest(analysis, others, costs) : []),
  ];
}

function overBudget(workspace: Workspace): Child[] {
  const { analysis, document } = workspace;
  const [{ heat, leaves }, { budget }] = [analysis, document.file];
  if (!budget || !heat || heat.tree !== leaves?.tree) return [];
  const { tree, triangles } = heat;
  const over = [...triangles.keys()]
    .filter((leaf) => triangles[leaf] > budget)
    .sort((a, b) => triangles[b] - triangles[a]);
  const rows = over.slice(0, COSTLIEST).map((leaf) =>
    rowButton('over', analysis.nameOf(leaf), formatCount(triangles[leaf]), () => {
      document.select(analysis.selectionAt(tree.box(leaf).min));
      workspace.reveal();
    }),
  );
  const doors = analysis.hasDoors ? `, doors ${analysis.doors}` : '';
  return [el('h3', '', `Over the budget${doors}: ${formatCount(over.length)}`), ...rows];
}

/** Shows the way to start, and the whole level's figures. */
function levelReport(workspace: Workspace): Child[] {
  const { costs, heats, hasDoors } = workspace.analysis;
  const readings = hasDoors ? (['open', 'closed'] as const) : (['open'] as const);
  const eachReading = (figure: (triangles: Float64Array) => number): string[] =>
    readings.map((doors) => (heats ? formatCount(figure(heats[doors])) : '…'));
  return [
    ...overBudget(workspace),
    el('h3', '', 'Where to start'),
    el(
      'ol',
      '',
      ...(workspace.document.file.voxels ? [] : BUILDING_STEPS.map((step) => el('li', '', step))),
      el('li', '', 'Click a room to see its PVS: all that may be seen from it.'),
      el('li', '', 'Find costly rooms with the heat map ', keyCap('h'), '.'),
      el(
        'li',
        '',
        'Fit a leaf to a room ',
        keyCap('f'),
        ', or add doors ',
        keyCap('o'),
        ' and props ',
        keyCap('m'),
        '.',
      ),
      el('li', '', 'Walk the level ', keyCap('p'), ', then save it and export the pack.'),
    ),
    el('h3', '', 'In all'),
    costs &&
      table([
        [],
        ['Leaves', formatCount(costs.tree.count)],
        ['Triangles', formatCount(sum(costs.triangles) + sum(costs.propTriangles))],
        ['Voxel meshes', formatBytes(sum(costs.bytes))],
      ]),
    table([
      hasDoors ? ['Triangles', 'Doors open', 'Closed'] : [],
      ['In the median PVS', ...eachReading((triangles) => triangles.toSorted()[triangles.length >> 1])],
      ['In the costliest', ...eachReading(greatest)],
    ]),
  ];
}

export const createReport = (workspace: Workspace): HTMLElement =>
  live('div', 'report', () => (workspace.document.selection.kind === 'level' ? levelReport : leafReport)(workspace));
