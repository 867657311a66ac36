import { type Box, type Vec3, vec3 } from 'voxleaf';
import type { LevelFile } from 'voxleaf/bake';

export const LISTS = ['rooms', 'openings', 'stairs', 'leaves', 'doors', 'props', 'lights', 'entities'] as const;

export type List = (typeof LISTS)[number];

export interface Item {
  kind: List;
  index: number;
}

export type ItemOf<Kind extends List> = NonNullable<LevelFile[Kind]>[number];

/** What the property panel shows. An automatic leaf is known by its box, since its index changes with every edit. */
export type Selection =
  | Item
  | { kind: 'several'; items: Item[] }
  | { kind: 'automatic'; box: Box }
  | { kind: 'material'; name: string }
  | { kind: 'start' }
  | { kind: 'level' };

export const NOTHING: Selection = { kind: 'level' };

export const selectionOf = (items: Item[]): Selection =>
  items.length > 1 ? { kind: 'several', items } : (items[0] ?? NOTHING);

export const selectedItems = (selection: Selection): Item[] =>
  selection.kind === 'several' ? selection.items : 'index' in selection ? [selection] : [];

/** A level file and what is selected in it. Neither is ever changed: an edit makes a new state that shares the rest. */
export interface State {
  file: LevelFile;
  selection: Selection;
}

export type Fields = Record<string, unknown>;

export const NOUNS: Record<Selection['kind'], string> = {
  rooms: 'room',
  openings: 'opening',
  stairs: 'stairs',
  several: 'selection',
  leaves: 'leaf',
  automatic: 'leaf',
  doors: 'door',
  props: 'prop',
  lights: 'light',
  entities: 'entity',
  material: 'material',
  start: 'start',
  level: 'level',
};

/** The sides of a box. Side `s` lies across axis `s >> 1`, at the high end if `s` is odd. */
export const SIDES = ['west', 'east', 'bottom', 'top', 'north', 'south'];

export const sameSelection = (a: Selection, b: Selection): boolean => JSON.stringify(a) === JSON.stringify(b);

export const itemsOf = <Kind extends List>(file: LevelFile, kind: Kind): ItemOf<Kind>[] => file[kind] ?? [];

/** A list or object that has become empty is left out, so that an edit and its reverse give the same text. */
export const unlessEmpty = <Value extends object>(value: Value): Value | undefined =>
  Object.values(value).some((member) => member !== undefined) ? value : undefined;

export const withItems = (file: LevelFile, kind: List, items: object[]): LevelFile => ({
  ...file,
  [kind]: unlessEmpty(items),
});

/** Gives a name the first number that makes it unique in its list. */
export function freshName(file: LevelFile, kind: List, wanted: string): string {
  const taken = new Set(itemsOf(file, kind).map(({ name }) => name));
  if (/ \d+$/.test(wanted) && !taken.has(wanted)) return wanted;
  const stem = wanted.replace(/ \d+$/, '');
  let number = taken.has(stem) ? 2 : 1;
  while (taken.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

export function nameOf(file: LevelFile, kind: List, index: number): string {
  const item = itemsOf(file, kind)[index];
  if (item.name) return item.name;
  if ('model' in item && item.model) return item.model.replace(/^.*\/|\.[^.]*$/g, '');
  if (kind === 'openings')
    return `${'material' in item && item.material !== 'air' ? 'window' : 'doorway'} ${index + 1}`;
  return kind === 'entities' && 'type' in item ? `${item.type}` : `${NOUNS[kind]} ${index + 1}`;
}

/** Adds an item, and selects it. */
export function add<Kind extends List>(file: LevelFile, kind: Kind, item: ItemOf<Kind>): State {
  const items = itemsOf(file, kind);
  return { file: withItems(file, kind, [...items, item]), selection: { kind, index: items.length } };
}

export const addLeaf = (file: LevelFile, { min, max }: Box): State =>
  add(file, 'leaves', { name: freshName(file, 'leaves', 'leaf'), min, max });

/** A hand-written level file may name a vanilla block without `minecraft:`. */
const overrideKey = ({ materials = {} }: LevelFile, name: string): string =>
  Object.keys(materials).find((key) => key === name || `minecraft:${key}` === name) ?? name;

/** The selected item as the file has it. */
export function fieldsOf({ file, selection }: State): Fields {
  if ('index' in selection) return itemsOf(file, selection.kind)[selection.index];
  if (selection.kind === 'automatic') return { ...selection.box };
  if (selection.kind === 'material') return file.materials?.[overrideKey(file, selection.name)] ?? {};
  return selection.kind === 'start'
    ? (file.start ?? {})
    : { fog: file.fog, sky: file.sky, ground: file.ground, budget: file.budget };
}

/** Changes fields of the selected item, and removes those that are undefined. An automatic leaf becomes authored. */
export function withFields(state: State, changes: Fields): State {
  const { file, selection } = state;
  if (selection.kind === 'automatic') return withFields(addLeaf(file, selection.box), changes);
  if (selection.kind === 'level') return { file: { ...file, ...changes }, selection };
  const entries = Object.entries({ ...fieldsOf(state), ...changes });
  const fields: object = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  if (selection.kind === 'start') return { file: { ...file, start: unlessEmpty(fields) }, selection };
  if (selection.kind === 'material') {
    const key = overrideKey(file, selection.name);
    const { [key]: _, ...others } = file.materials ?? {};
    const materials = unlessEmpty(fields) ? { ...others, [key]: fields } : unlessEmpty(others);
    return { file: { ...file, materials }, selection };
  }
  if (selection.kind === 'several') return state;
  const items: object[] = itemsOf(file, selection.kind);
  return { file: withItems(file, selection.kind, items.with(selection.index, fields)), selection };
}

/** Rounds a coordinate, so that the file holds no floating-point noise. */
export const tidy = (value: number): number => Math.round(value * 1000) / 1000 + 0;

export const shifted = (point: Vec3, offset: Vec3): Vec3 => vec3((axis) => tidy(point[axis] + offset[axis]));

export const shiftedBox = ({ min, max }: Box, offset: Vec3): Box => ({
  min: shifted(min, offset),
  max: shifted(max, offset),
});

export const centreOf = ({ min, max }: Box): Vec3 => vec3((axis) => (min[axis] + max[axis]) / 2);

/** The box of the selected item, if it is one that has corners. */
export function boxOfSelection({ file, selection }: State): Box | undefined {
  if (selection.kind === 'automatic') return selection.box;
  const item = 'index' in selection && itemsOf(file, selection.kind)[selection.index];
  return item && 'min' in item ? { min: item.min, max: item.max } : undefined;
}

export const isLeaf = ({ kind }: Selection): boolean => kind === 'leaves' || kind === 'rooms' || kind === 'automatic';

/** The items that are authored leaves, in the order of the level's leaves. */
export const leafItems = (file: LevelFile): Item[] =>
  (['leaves', 'rooms'] as const).flatMap((kind) => itemsOf(file, kind).map((_, index) => ({ kind, index })));

export const leafIndexOf = (file: LevelFile, { kind, index }: Item): number =>
  index + (kind === 'rooms' ? itemsOf(file, 'leaves').length : 0);
