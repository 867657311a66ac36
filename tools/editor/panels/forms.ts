import { ROOM_DEFAULTS } from 'voxleaf/bake';
import type { Workspace } from '../workspace.js';
import { type Fields, type Selection, fieldsOf, leafIndexOf } from '../model/items.js';

export interface Field {
  /** A key of the selected item, or one of a key's keys, as in `fog.far`. */
  path: string;
  label: string;
  /** A `part` is a box to tick that adds an object, and a `scale` is one number or three. */
  kind:
    | 'text'
    | 'number'
    | 'vector'
    | 'scale'
    | 'color'
    | 'flag'
    | 'part'
    | 'json'
    | 'material'
    | Record<string, string>;
  /** Makes the object that a `part` adds when it is ticked. */
  fresh?(workspace: Workspace): Fields;
  /** It is given the selected item with its defaults filled in. */
  isShown?(item: Fields): boolean;
}

const name: Field = { path: 'name', label: 'Name', kind: 'text' };
const position: Field = { path: 'position', label: 'Position', kind: 'vector' };
const color: Field = { path: 'color', label: 'Colour', kind: 'color' };

const corners: Field[] = [
  { path: 'min', label: 'From', kind: 'vector' },
  { path: 'max', label: 'To', kind: 'vector' },
];

const part = (key: string, label: string, fresh: Field['fresh'], members: Field[]): Field[] => [
  { path: key, label, kind: 'part', fresh },
  ...members.map((field) => ({ ...field, path: `${key}.${field.path}`, isShown: (item: Fields) => key in item })),
];

const fog = (label: string): Field[] =>
  part('fog', label, ({ start }) => ({ far: Math.round(25 * start.height) }), [
    { path: 'color', label: 'Fog colour', kind: 'color' },
    { path: 'near', label: 'Fog begins', kind: 'number' },
    { path: 'far', label: 'Fog is full', kind: 'number' },
  ]);

const material = (path: string, label: string): Field => ({ path, label, kind: 'material' });

const leaf = [name, ...corners, ...fog('Own fog')];

function groundUnder({ document: { bounds, model }, digger }: Workspace): Fields {
  const { min, max } = bounds;
  return { min, max: max.with(1, min[1] + 1), material: model.materials[digger.material].name };
}

export const FORMS: Record<Selection['kind'], Field[]> = {
  rooms: [
    name,
    material('walls', 'Walls'),
    material('floor', 'Floor'),
    material('ceiling', 'Ceiling'),
    material('lamps', 'Lamps'),
    ...leaf.slice(1),
  ],
  openings: [name, material('material', 'Filled with'), ...corners],
  stairs: [
    name,
    { path: 'up', label: 'Climbs', kind: { North: 'north', East: 'east', South: 'south', West: 'west' } },
    material('material', 'Made of'),
    ...corners,
  ],
  several: [],
  leaves: leaf,
  automatic: leaf,
  doors: [name, ...corners, color],
  props: [
    name,
    { path: 'model', label: 'Model', kind: 'text' },
    position,
    { path: 'rotation', label: 'Rotation', kind: 'vector' },
    { path: 'scale', label: 'Scale', kind: 'scale' },
    { path: 'collides', label: 'Collides', kind: 'flag' },
    { path: 'alwaysDrawn', label: 'Always drawn', kind: 'flag' },
  ],
  lights: [
    name,
    { path: 'type', label: 'Type', kind: { Point: 'point', Spot: 'spot', Directional: 'directional' } },
    position,
    { path: 'direction', label: 'Direction', kind: 'vector', isShown: ({ type }) => type !== 'point' },
    color,
    { path: 'intensity', label: 'Intensity', kind: 'number' },
    { path: 'range', label: 'Range', kind: 'number', isShown: ({ type }) => type !== 'directional' },
    { path: 'angle', label: 'Half angle', kind: 'number', isShown: ({ type }) => type === 'spot' },
    { path: 'shadows', label: 'Shadows', kind: 'flag' },
  ],
  entities: [
    name,
    { path: 'type', label: 'Type', kind: 'text' },
    position,
    { path: 'size', label: 'Size', kind: 'vector' },
    { path: 'data', label: 'Data', kind: 'json' },
  ],
  start: [
    position,
    { path: 'yaw', label: 'Facing', kind: 'number' },
    { path: 'height', label: 'Body height', kind: 'number' },
  ],
  material: [
    color,
    {
      path: 'kind',
      label: 'Transparency',
      kind: { Opaque: 'opaque', 'See-through': 'translucent', 'Cut out by its texture': 'cutout', Removed: 'air' },
    },
    { path: 'opacity', label: 'Opacity', kind: 'number', isShown: ({ kind }) => kind === 'translucent' },
    { path: 'emissive', label: 'Glow, 0 to 15', kind: 'number' },
    { path: 'solid', label: 'Collides', kind: 'flag' },
  ],
  level: [
    { path: 'budget', label: 'Triangle budget', kind: 'number' },
    ...part('ground', 'Ground plane', groundUnder, [material('material', 'Made of'), ...corners]),
    ...fog('Fog'),
    ...part('sky', 'Own sky', () => ({}), [
      { path: 'top', label: 'Zenith', kind: 'color' },
      { path: 'horizon', label: 'Horizon', kind: 'color' },
      { path: 'bottom', label: 'Ground', kind: 'color' },
      { path: 'brightness', label: 'Brightness', kind: 'number' },
    ]),
  ],
};

/** The selected item with its defaults filled in. */
export function resolvedFields({ document, start }: Workspace): Fields {
  const { selection, design, model, state, file } = document;
  if (selection.kind === 'rooms')
    return { ...ROOM_DEFAULTS, ...fieldsOf(state), ...design.leaves[leafIndexOf(file, selection)] };
  if (selection.kind === 'openings' || selection.kind === 'stairs')
    return { material: selection.kind === 'stairs' ? ROOM_DEFAULTS.floor : 'air', ...fieldsOf(state) };
  if ('index' in selection) return { ...design[selection.kind][selection.index] };
  if (selection.kind === 'material') return { ...model.materials.find((material) => material.name === selection.name) };
  if (selection.kind === 'automatic') return fieldsOf(state);
  return selection.kind === 'start'
    ? { ...start }
    : { ...design, budget: file.budget, ...(file.ground && { ground: file.ground }) };
}
