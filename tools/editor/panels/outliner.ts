import { effect, signal } from '@preact/signals-core';
import { button, el, formatCount } from '../../ui/dom.js';
import type { Workspace } from '../workspace.js';
import { type List, NOTHING, type Selection, itemsOf, nameOf } from '../model/items.js';
import { heatColor, greatest } from '../view/tints.js';
import { input, swatch } from './controls.js';

/** A group shows this many rows when it is opened. */
const PAGE = 50;

interface Entry {
  name: string;
  selection(): Selection;
  isSelected: boolean;
  color?: number;
  cost?: number;
}

const LIST_TITLES = { doors: 'Doors', props: 'Props', lights: 'Lights', entities: 'Entities' };

/** The searchable list of all that is in a level. */
export class Outliner {
  readonly search = Object.assign(input('search'), {
    placeholder: 'Search leaves and objects  ( / )',
    ariaLabel: 'Search',
  });
  readonly element: HTMLElement;
  private readonly list = el('div', 'list');
  /** How many rows each open group shows. */
  private readonly lengths = signal<Record<string, number>>({ 'Authored leaves': PAGE });

  constructor(private readonly workspace: Workspace) {
    this.element = el('section', 'outliner', this.search, this.list);
    this.element.ariaLabel = 'Contents';
    const query = signal('');
    this.search.addEventListener('input', () => (query.value = this.search.value));
    let revealed: Selection | undefined;
    effect(() => {
      this.show(query.value);
      if (revealed === workspace.document.selection) return;
      revealed = workspace.document.selection;
      this.list.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
    });
  }

  private groups(): Record<string, Entry[]> {
    const { document, insight } = this.workspace;
    const { file, selection, model } = document;
    const { leaves } = insight;
    const heat = insight.tree && insight.heat?.tree === leaves?.tree ? insight.heat?.triangles : undefined;
    const most = heat && greatest(heat);
    const costOf = (leaf: number): Partial<Entry> =>
      heat ? { cost: heat[leaf], color: heatColor(heat[leaf] / most!).getHex() } : {};
    const listed = (kind: List): Entry[] =>
      itemsOf(file, kind).map((_, index) => ({
        name: nameOf(file, kind, index),
        selection: () => ({ kind, index }),
        isSelected: selection.kind === kind && selection.index === index,
        ...(kind === 'leaves' && costOf(index)),
      }));
    const automatic = Array.from(
      { length: leaves ? leaves.tree.firstOutside - leaves.names.length : 0 },
      (_, at): Entry => {
        const leaf = leaves!.names.length + at;
        return {
          name: insight.nameOf(leaf),
          selection: () => insight.selectionAt(leaves!.tree.box(leaf).min),
          isSelected: leaf === leaves!.leaf,
          ...costOf(leaf),
        };
      },
    );
    const materials = Array.from(
      new Map(model.materials.slice(1).map(({ name, color }) => [name, color])),
      ([name, color]): Entry => ({
        name,
        color,
        selection: () => ({ kind: 'material', name }),
        isSelected: selection.kind === 'material' && selection.name === name,
      }),
    );
    return {
      '': [
        { name: 'Level, fog and sky', selection: () => NOTHING, isSelected: selection.kind === 'level' },
        { name: 'Start position', selection: () => ({ kind: 'start' }), isSelected: selection.kind === 'start' },
      ],
      'Authored leaves': listed('leaves'),
      'Automatic leaves': automatic.sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0)),
      ...Object.fromEntries(Object.entries(LIST_TITLES).map(([kind, title]) => [title, listed(kind as List)])),
      Materials: materials,
    };
  }

  private show(query: string): void {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const rows = Object.entries(this.groups()).flatMap(([title, all]) => {
      const entries =
        words.length > 0
          ? all.filter(({ name }) => words.every((word) => `${title} ${name}`.toLowerCase().includes(word)))
          : all;
      if (!title) return entries.map((entry) => this.row(entry));
      if (entries.length === 0) return [];
      const length = this.lengths.value[title] || (words.length > 0 ? PAGE : 0);
      const heading = this.lengthButton(
        title,
        length > 0 ? 0 : PAGE,
        'row heading',
        title,
        formatCount(entries.length),
      );
      heading.ariaExpanded = String(length > 0);
      const shown = entries
        .filter((entry, at) => at < length || entry.isSelected)
        .map((entry) => this.row(entry, 'row member'));
      const more =
        length > 0 && entries.length > length
          ? [this.lengthButton(title, 4 * length, 'row member more', 'Show more')]
          : [];
      return [heading, ...shown, ...more];
    });
    const focused = [...this.list.children].findIndex((row) => row.matches(':focus'));
    this.list.replaceChildren(...(rows.length > 0 ? rows : [el('p', 'muted', 'Nothing has that in its name.')]));
    rows[focused]?.focus();
  }

  private lengthButton(title: string, length: number, className: string, text: string, count = ''): HTMLElement {
    const element = Object.assign(
      button('', () => (this.lengths.value = { ...this.lengths.value, [title]: length })),
      { className },
    );
    element.append(el('span', '', text), el('small', '', count));
    return element;
  }

  private row(entry: Entry, className = 'row'): HTMLElement {
    const { name, color, cost, isSelected } = entry;
    const element = button('', () => {
      this.workspace.document.select(entry.selection());
      if (this.workspace.selectedBox) this.workspace.reveal();
    });
    Object.assign(element, {
      className,
      ariaCurrent: String(isSelected),
      title: cost === undefined ? name : `${name}: ${formatCount(cost)} triangles in its PVS`,
    });
    element.append(
      ...(color === undefined ? [] : [swatch(color)]),
      el('span', '', name),
      el('small', '', cost === undefined ? '' : formatCount(cost)),
    );
    return element;
  }
}
