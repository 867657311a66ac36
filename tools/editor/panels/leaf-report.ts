import { effect } from '@preact/signals-core';
import { button, el, formatCount } from '../../ui/dom.js';
import { attempt } from '../attempt.js';
import type { Workspace } from '../workspace.js';
import type { Costs, Insight, ShownLeaves, Verdict } from '../model/insight.js';

const COSTLIEST = 5;

export const formatBytes = (bytes: number): string =>
  bytes < 2 ** 20 ? `${formatCount(Math.round(bytes / 2 ** 10))} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;

export const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

export const table = (rows: string[][]): HTMLElement =>
  el(
    'table',
    '',
    ...rows.map((cells, row) =>
      el('tr', '', ...cells.map((text, column) => el(row && column ? 'td' : 'th', '', text))),
    ),
  );

function explanation(insight: Insight, { to, isKept, line }: Verdict): string {
  const name = insight.nameOf(to);
  if (!isKept) return `Hidden: ${name} is not in this PVS, so it is never drawn from here.`;
  if (!line) return `No sightline to ${name} was found. The pair is kept only to be safe.`;
  const [from, end] = line.map((point) => point.map((value) => value.toFixed(1)).join(', '));
  return `The white line is a clear sightline to ${name}, from (${from}) to (${end}).`;
}

function figures({ tree, leaf, pvs }: Required<ShownLeaves>, costs: Costs | undefined): HTMLElement {
  const row = (label: string, values: Float64Array | undefined, format = formatCount): string[] => {
    if (!values) return [label, '…', '…', ''];
    const seen = pvs.reduce((total, other) => total + values[other], 0);
    const share = (100 * seen) / Math.max(1, sum(values));
    return [label, format(values[leaf]), format(seen), `${share.toFixed(share < 10 ? 1 : 0)}%`];
  };
  return table([
    ['', 'Itself', 'Its PVS', 'Share'],
    row('Leaves', new Float64Array(tree.count).fill(1)),
    row('Triangles', costs?.triangles),
    ...(costs?.propTriangles.some(Boolean) ? [row('In props', costs.propTriangles)] : []),
    row('Bytes', costs?.bytes, formatBytes),
  ]);
}

function costliest(
  insight: Insight,
  { leaf, pvs }: Required<ShownLeaves>,
  { triangles, propTriangles }: Costs,
): HTMLElement[] {
  const costOf = (other: number): number => triangles[other] + propTriangles[other];
  const leaves = [...pvs].filter((other) => other !== leaf && costOf(other) > 0).sort((a, b) => costOf(b) - costOf(a));
  const rows = leaves.slice(0, COSTLIEST).map((other) => {
    const row = button('', () => attempt(() => insight.explain(other)));
    row.className = 'row';
    row.append(
      el('span', '', insight.nameOf(other)),
      el('small', '', formatCount(costOf(other))),
      el('em', '', 'Why?'),
    );
    return row;
  });
  return rows.length > 0 ? [el('h3', '', 'The costliest that it sees'), ...rows] : [];
}

/** What the selected leaf sees, and what that costs. */
export function createLeafReport({ insight }: Workspace): HTMLElement {
  const element = el('div', 'report');
  effect(() => {
    const { leaves, verdict } = insight;
    if (leaves?.leaf === undefined || !leaves.pvs) return element.replaceChildren();
    const selected = { ...leaves, leaf: leaves.leaf, pvs: leaves.pvs };
    const costs = insight.costs?.tree === leaves.tree ? insight.costs : undefined;
    element.replaceChildren(
      figures(selected, costs),
      ...(verdict ? [el('p', 'verdict', explanation(insight, verdict))] : []),
      ...(costs ? costliest(insight, selected, costs) : []),
    );
  });
  return element;
}
