import { effect, signal } from '@preact/signals-core';
import { el, formatCount } from '../../ui/dom.js';
import { type List, NOTHING, type Selection, isLeaf, itemsOf, leafIndexOf, nameOf } from '../model/items.js';
import { watch } from '../signals.js';
import { greatest, heatColor } from '../view/tints.js';
import type { Workspace } from '../workspace.js';
import { input, rowButton, swatch } from './controls.js';

/** A group shows this many rows when it is opened. */
const PAGE = 50;

interface Entry {
  name: string;
  selection: Selection;
  color?: number;
  cost?: number;
}

/** A group may have many thousands of entries, so one is made only when it is shown or searched. */
interface Group {
  count: number;
  /** The index of the selected entry, or -1. */
  selected: number;
  entryAt: (index: number) => Entry;
}

function groupsOf({ document: { file, selection, model }, analysis }: Workspace): Record<string, Group> {
  const { leaves } = analysis;
  const heat = analysis.tree && analysis.heat?.tree === leaves?.tree ? analysis.heat?.triangles : undefined;
  const most = heat ? greatest(heat) : 1;
  const costOf = (leaf: number): Partial<Entry> =>
    heat ? { cost: heat[leaf], color: heatColor(heat[leaf], most, file.budget).getHex() } : {};
  const list = (kind: List): Group => ({
    count: itemsOf(file, kind).length,
    selected: selection.kind === kind ? selection.index : -1,
    entryAt: (index) => ({
      name: nameOf(file, kind, index),
      selection: { kind, index },
      ...(isLeaf({ kind, index }) && costOf(leafIndexOf(file, { kind, index }))),
    }),
  });
  const automatic = [...Array(leaves?.tree.firstOutside ?? 0).keys()].slice(leaves?.names.length);
  if (heat) automatic.sort((a, b) => heat[b] - heat[a]);
  const materials = [...new Map(model.materials.slice(1).map((material) => [material.name, material])).values()];
  return {
    Rooms: list('rooms'),
    'Doorways and windows': list('openings'),
    Stairs: list('stairs'),
    'Authored leaves': list('leaves'),
    'Automatic leaves': {
      count: automatic.length,
      selected: automatic.indexOf(leaves?.leaf ?? -1),
      entryAt: (at) => ({
        name: analysis.nameOf(automatic[at]),
        selection: { kind: 'automatic', box: leaves!.tree.box(automatic[at]) },
        ...costOf(automatic[at]),
      }),
    },
    Doors: list('doors'),
    Props: list('props'),
    Lights: list('lights'),
    Entities: list('entities'),
    Materials: {
      count: materials.length,
      selected: materials.findIndex(({ name }) => selection.kind === 'material' && selection.name === name),
      entryAt: (at) => ({ ...materials[at], selection: { kind: 'material', name: materials[at].name } }),
    },
  };
}

/** The searchable list of all that is in a level. */
export class Outliner {
  readonly search = Object.assign(input('search'), {
    placeholder: 'Search leaves and objects  ( / )',
    ariaLabel: 'Search',
  });
  private readonly list = el('div', 'list');
  readonly element = Object.assign(el('section', 'outliner', this.search, this.list), { ariaLabel: 'Contents' });
  private readonly words = signal<string[]>([]);
  /** How many rows each open group shows. */
  private readonly lengths = signal<Record<string, number>>({ Rooms: PAGE, 'Authored leaves': PAGE });

  constructor(private readonly workspace: Workspace) {
    this.search.addEventListener(
      'input',
      () => (this.words.value = this.search.value.toLowerCase().match(/\S+/g) ?? []),
    );
    effect(() => this.show());
    watch(
      () => [workspace.document.selection],
      () =>
        requestAnimationFrame(() =>
          this.list.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' }),
        ),
    );
  }

  private show(): void {
    const { kind } = this.workspace.document.selection;
    const fixed: Entry[] = [
      { name: 'Level, fog and sky', selection: NOTHING },
      { name: 'Start position', selection: { kind: 'start' } },
    ];
    const rows = [
      ...fixed
        .filter(({ name }) => this.matches(name))
        .map((entry) => this.row(entry, '', entry.selection.kind === kind)),
      ...Object.entries(groupsOf(this.workspace)).flatMap(([title, group]) => this.rowsOf(title, group)),
    ];
    const focused = [...this.list.children].findIndex((row) => row.matches(':focus'));
    this.list.replaceChildren(...(rows.length > 0 ? rows : [el('p', 'muted', 'Nothing has that in its name.')]));
    rows[focused]?.focus();
  }

  private matches(text: string): boolean {
    return this.words.value.every((word) => text.toLowerCase().includes(word));
  }

  private rowsOf(title: string, { count, selected, entryAt }: Group): HTMLElement[] {
    const isSearching = this.words.value.length > 0;
    const found: number[] = [];
    for (let at = 0; at < count; at++) if (!isSearching || this.matches(`${title} ${entryAt(at).name}`)) found.push(at);
    if (found.length === 0) return [];
    const length = this.lengths.value[title] || (isSearching ? PAGE : 0);
    const resize = (to: number) => (): unknown => (this.lengths.value = { ...this.lengths.value, [title]: to });
    const heading = rowButton('heading', title, formatCount(found.length), resize(length > 0 ? 0 : PAGE));
    heading.ariaExpanded = String(length > 0);
    const shown = found.slice(0, length);
    if (found.includes(selected, length)) shown.push(selected);
    const more =
      length > 0 && found.length > length ? [rowButton('member more', 'Show more', '', resize(4 * length))] : [];
    return [heading, ...shown.map((at) => this.row(entryAt(at), 'member', at === selected)), ...more];
  }

  private row({ name, selection, color, cost }: Entry, className: string, isSelected: boolean): HTMLElement {
    const { workspace } = this;
    const row = rowButton(className, name, cost === undefined ? '' : formatCount(cost), () => {
      workspace.document.select(selection);
      if (workspace.selectedBox) workspace.reveal();
    });
    row.ariaCurrent = String(isSelected);
    row.title = cost === undefined ? name : `${name}: ${formatCount(cost)} triangles in its PVS`;
    if (color !== undefined) row.prepend(swatch(color));
    return row;
  }
}
