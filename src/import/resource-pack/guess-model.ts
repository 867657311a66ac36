import type { Material, ShapeBox } from '../../voxels/materials.js';
import { COMPASS } from '../minecraft/block-shapes.js';
import type { BlockState } from '../minecraft/block-state.js';
import { isPlant, torchPart } from '../minecraft/plain-models.js';
import type { Assets } from './assets.js';
import {
  DIRECTIONS,
  type Direction,
  type Element,
  type ElementFace,
  type Part,
  type Placement,
  placeElement,
} from './faces.js';
import { EARLIER_NAMES } from './read-model.js';

// Many packs have only textures, and leave the models to the game. Their textures are found by the block's name, and
// laid over our own shapes.

const CUBE: ShapeBox = [0, 0, 0, 16, 16, 16];

/** These are cut from another block, whose textures they have. */
const CUT_FROM_BLOCK =
  /_(stairs|slab|wall|fence|fence_gate|button|pressure_plate|(wall_)?(hanging_)?sign|pane|carpet|bed|(wall_)?banner)$/;
const CROSSED = /(sapling|mushroom|fungus|cobweb|fire|amethyst_(bud|cluster))$/;
const SHEETS = /(rail|ladder)$/;
const ON_DIRT = /^(grass_block|podzol|mycelium|dirt_path|farmland)$/;

/** Each rule gives another block whose textures may stand in. */
const STAND_INS: [pattern: RegExp, replacement: string][] = [
  [/^(waxed_|infested_|petrified_)/, ''],
  [/^smooth_(.*(sandstone|quartz))$/, '$1'],
  [/_wood$/, '_log'],
  [/_hyphae$/, '_stem'],
  [/wall_torch$/, 'torch'],
  [/^(magma|snow|dried_kelp)_block$/, '$1'],
  [/^(water|lava|powder_snow)_cauldron$/, 'cauldron'],
  [/^sticky_piston$/, 'piston'],
  [/^bubble_column$/, 'water'],
];

/** The variables by which the game's parent models take the texture of each role, best first. */
const VARIABLES = {
  top: ['up', 'top', 'end', 'all', 'texture', 'wall'],
  bottom: ['down', 'bottom', 'end', 'top', 'all', 'texture', 'wall'],
  side: ['north', 'side', 'all', 'texture', 'wall', 'cross', 'crop', 'pane', 'torch', 'rail'],
  front: ['front'],
};

function blockNames(name: string): string[] {
  const own = STAND_INS.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), name);
  const whole = own.replace(CUT_FROM_BLOCK, '');
  const sources = whole === own ? [] : [`${whole}_planks`, `${whole}_wool`, `${whole}s`, whole, `${whole}_block`];
  return [name, EARLIER_NAMES[name] ?? own, ...sources];
}

function findTextures(
  assets: Assets,
  { name, properties }: BlockState,
  variables: Record<string, string>,
): Partial<Record<keyof typeof VARIABLES, string>> {
  const { half, age = '0', lit } = properties;
  const ids = blockNames(name).map((block) => block.replace(/^(.*:)?/, '$1block/'));
  const find = (role: keyof typeof VARIABLES, ...endings: string[]): string | undefined =>
    [
      ...VARIABLES[role].flatMap((variable) => variables[variable] ?? []),
      ...ids.flatMap((id) => endings.map((ending) => id + ending)),
    ].find((id) => assets.hasTexture(id));
  const stages = [age, Number(age) >> 1].map((stage) => `_stage${stage}`);
  const halves = half === 'upper' ? ['_top'] : half === 'lower' ? ['_bottom'] : [];
  const side = find(
    'side',
    ...halves,
    ...(lit === 'true' ? ['_on'] : []),
    '_side',
    '',
    '_still',
    ...stages,
    '_0',
    '_outside',
  );
  if (halves.length > 0 || /_(wood|hyphae)$/.test(name)) return { side };
  const top = find('top', '_top');
  const bottom =
    ON_DIRT.test(name) && assets.hasTexture('block/dirt') ? 'block/dirt' : find('bottom', '_bottom', '_top');
  return {
    side: name.startsWith('smooth_') ? (top ?? side) : side,
    top,
    bottom,
    front: find('front', ...(lit === 'true' ? ['_front_on'] : []), '_front'),
  };
}

/** Returns our own shape for a block with the packs' textures on it, or nothing if they have none that fit. */
export function guessModel(
  assets: Assets,
  state: BlockState,
  { shape }: Material,
  variables: Record<string, string>,
): Part[] {
  const { name, properties } = state;
  const { side, top = side, bottom = side, front = side } = findTextures(assets, state, variables);
  if (!side) return [];
  const isGrass = name === 'grass_block';
  const face = (texture: string, isTinted = !isGrass && name !== 'water_cauldron'): ElementFace => ({
    texture,
    tintindex: isTinted ? 0 : -1,
  });

  if (name.endsWith('torch')) return [torchPart(state, [7, 0, 7, 9, 10, 9], side)];
  if (isPlant(state) || CROSSED.test(name) || 'cross' in variables)
    return [45, -45].map((angle) => sheet(face(side), 8, { rotation: { axis: 'y', angle }, shade: false }));
  if (SHEETS.test(name)) return [sheet(face(side), 15.2, {}, sheetPlacement(state))];
  // The texture of a small thing, such as a lantern, is a sheet of its parts.
  const isBroad = ([x0, y0, z0, x1, y1, z1]: ShapeBox): boolean =>
    [x1 - x0, y1 - y0, z1 - z0].filter((edge) => edge >= 12).length >= 2;
  if (shape && !CUT_FROM_BLOCK.test(name) && !name.endsWith('_bars') && !shape.some(isBroad)) return [];

  const textureOn = (direction: Direction): ElementFace =>
    direction === 'up'
      ? face(top!, isGrass || undefined)
      : face(direction === 'down' ? bottom! : direction === properties.facing ? front! : side);
  const placement = shape ? {} : ({ x: { x: 90, y: 90 }, z: { x: 90 } }[properties.axis ?? ''] ?? {});
  const parts = (shape ?? [CUBE]).map((box) => placeElement(boxElement(box, DIRECTIONS, textureOn), placement));
  const overlay = 'block/grass_block_side_overlay';
  if (isGrass && assets.hasTexture(overlay))
    parts.push(placeElement(boxElement(CUBE, COMPASS, () => face(overlay, true))));
  return parts;
}

function boxElement(
  [x0, y0, z0, x1, y1, z1]: ShapeBox,
  directions: readonly Direction[],
  faceOn: (direction: Direction) => ElementFace,
): Element {
  const isFlush = { west: x0 === 0, east: x1 === 16, down: y0 === 0, up: y1 === 16, north: z0 === 0, south: z1 === 16 };
  const faces = directions.map((direction) => [
    direction,
    { ...faceOn(direction), cullface: isFlush[direction] ? direction : undefined },
  ]);
  return { from: [x0, y0, z0], to: [x1, y1, z1], faces: Object.fromEntries(faces) as Element['faces'] };
}

/** An upright sheet across the voxel, which can be seen from both sides. */
const sheet = (face: ElementFace, z: number, options: Partial<Element>, placement?: Placement): Part =>
  placeElement({ from: [0, 0, z], to: [16, 16, z], faces: { north: face, south: face }, ...options }, placement);

function sheetPlacement({ name, properties: { facing = 'north', shape = '' } }: BlockState): Placement {
  if (name.endsWith('ladder')) return { y: 90 * Math.max(0, COMPASS.indexOf(facing as 'north')) };
  return { x: 270, y: /^(east_west|ascending_(east|west))$/.test(shape) ? 90 : 0 };
}
