import type { ShapeBox } from '../../voxels/materials.js';
import { type BlockState, type Properties, isConnector } from './block-state.js';

// Shapes are written for a block that faces north (-Z), in sixteenths, and then turned.

type Shape = ShapeBox[];

/** The directions go clockwise, seen from above. */
export const COMPASS = ['north', 'east', 'south', 'west'] as const;

const quarterTurn = ([x0, y0, z0, x1, y1, z1]: ShapeBox): ShapeBox => [16 - z1, y0, x0, 16 - z0, y1, x1];

const turnsTo = (facing: string | undefined): number => COMPASS.findIndex((side) => side === facing);

const turn = (shape: Shape, turns: number): Shape => (turns > 0 ? turn(shape.map(quarterTurn), turns - 1) : shape);

const upsideDown = (shape: Shape): Shape => shape.map(([x0, y0, z0, x1, y1, z1]) => [x0, 16 - y1, z0, x1, 16 - y0, z1]);

/** Turns a shape from north to any of the six directions. */
export function face(shape: Shape, facing: string | undefined): Shape {
  if (facing !== 'up' && facing !== 'down') return turn(shape, turnsTo(facing));
  const down = shape.map(([x0, y0, z0, x1, y1, z1]): ShapeBox => [x0, z0, y0, x1, z1, y1]);
  return facing === 'down' ? down : upsideDown(down);
}

/** A box that is centred in x and z. */
export const post = (width: number, bottom: number, top: number): ShapeBox => [
  8 - width / 2,
  bottom,
  8 - width / 2,
  8 + width / 2,
  top,
  8 + width / 2,
];

export const layer = (height: number): Shape => [post(16, 0, height)];

/** A box against the wall behind a block that faces north. */
const onWall = (width: number, bottom: number, top: number, depth: number): ShapeBox => [
  8 - width / 2,
  bottom,
  16 - depth,
  8 + width / 2,
  top,
  16,
];

const isJoined = (value: string | undefined): boolean => value !== undefined && value !== 'false' && value !== 'none';

const arms = (properties: Properties, arm: (value?: string) => Shape): Shape =>
  COMPASS.flatMap((side) => (isJoined(properties[side]) ? face(arm(properties[side]), side) : []));

const STEPS = new Map<string | undefined, Shape>([
  ['outer_left', [[0, 8, 0, 8, 16, 8]]],
  ['outer_right', [[8, 8, 0, 16, 16, 8]]],
  [
    'inner_left',
    [
      [0, 8, 0, 16, 16, 8],
      [0, 8, 8, 8, 16, 16],
    ],
  ],
  [
    'inner_right',
    [
      [0, 8, 0, 16, 16, 8],
      [8, 8, 8, 16, 16, 16],
    ],
  ],
]);

function stairs({ facing, half, shape }: Properties): Shape {
  const boxes = face([...layer(8), ...(STEPS.get(shape) ?? [[0, 8, 0, 16, 16, 8]])], facing);
  return half === 'top' ? upsideDown(boxes) : boxes;
}

function slab({ type, half }: Properties): Shape | 'cube' {
  if (type === 'double') return 'cube';
  return type === 'top' || half === 'top' ? upsideDown(layer(8)) : layer(8);
}

function wall(properties: Properties): Shape {
  const hasPost = properties.up !== 'false';
  const sides = arms(properties, (value) => [[5, 0, 0, 11, value === 'tall' ? 16 : 14, hasPost ? 4 : 8]]);
  return hasPost || sides.length === 0 ? [post(8, 0, 16), ...sides] : sides;
}

/** A door that the bake leaves as a voxel cannot move, so it stands clear of its doorway. */
function door({ facing, hinge, sideways }: Properties): Shape {
  if (sideways) return face([onWall(16, 0, 16, 3)], facing);
  return face([hinge === 'right' ? [13, 0, 0, 16, 16, 16] : [0, 0, 0, 3, 16, 16]], facing);
}

const gate = ({ facing }: Properties): Shape =>
  face(
    [0, 14].flatMap((x): Shape => [
      [x, 5, 7, x + 2, 16, 9],
      [x, 6, 1, x + 2, 9, 7],
      [x, 12, 1, x + 2, 15, 7],
    ]),
    facing,
  );

function trapdoor({ facing, half, open }: Properties): Shape {
  if (open === 'true') return face([onWall(16, 0, 16, 3)], facing);
  return half === 'top' ? upsideDown(layer(3)) : layer(3);
}

function attached(box: ShapeBox, { facing, face: surface }: Properties): Shape {
  return face([box], surface === 'floor' ? 'up' : surface === 'ceiling' ? 'down' : facing);
}

/** A thin sheet on each side that is named. */
function clinging(properties: Properties): Shape {
  const sheets = [...COMPASS, 'up', 'down'].filter((side) => isJoined(properties[side]));
  return (sheets.length > 0 ? sheets : ['up']).flatMap((side) => face([[1, 1, 0, 15, 15, 1]], side));
}

const standing = (shape: Shape, { rotation }: Properties): Shape =>
  turn(shape, Math.round(Number(rotation ?? 0) / 4) & 3);

const LADDER: Shape = [
  [2, 0, 14, 4, 16, 16],
  [12, 0, 14, 14, 16, 16],
  ...[1, 5, 9, 13].map((y) => onWall(8, y, y + 2, 1)),
];

const tuft = (height: number): Shape => [
  [7, 0, 7, 9, height, 9],
  [3, 0, 4, 4, height - 4, 6],
  [11, 0, 9, 13, height - 2, 10],
];

/** A bar through the voxel, along the block's `axis`. */
export const bar = (width: number, { axis }: Properties): Shape =>
  face([onWall(width, 8 - width / 2, 8 + width / 2, 16)], axis === 'x' ? 'east' : axis === 'z' ? 'north' : 'up');

/** The shape of a block that has no collision and no rule of its own. */
export const PLANT = tuft(11);

export const TALL_PLANTS =
  /^(tall_grass|large_fern|tall_seagrass|sugar_cane|wheat|kelp|\w+_vines|\w+_(?<!chorus_)plant|big_dripleaf_stem)$/;
export const TALL_FLOWERS = /^(sunflower|lilac|rose_bush|peony)$/;
export const FLOWERS =
  /(tulip|dandelion|poppy|orchid|allium|bluet|daisy|cornflower|wither_rose|valley|torchflower|eyeblossom)$/;

type Rule = [pattern: RegExp, shape: (properties: Properties) => Shape | 'cube'];

/** The first match counts. Mods name their blocks as the game does, so a rule without `^` applies to theirs too. */
const RULES: Rule[] = [
  [/\bpotted_/, () => [post(6, 0, 6), post(2, 6, 12)]],
  [/stairs$/, stairs],
  [/slab$/, slab],
  [
    /fence$/,
    (p) => [
      post(4, 0, 16),
      ...arms(p, () => [
        [7, 6, 0, 9, 9, 6],
        [7, 12, 0, 9, 15, 6],
      ]),
    ],
  ],
  [/fence_gate$/, gate],
  [/_wall$/, wall],
  [/_pane$/, (p) => [post(2, 0, 16), ...arms(p, () => [[7, 0, 0, 9, 16, 7]])]],
  [
    /_bars$/,
    (p) => [
      post(2, 0, 16),
      ...arms(p, () => [
        [7, 0, 2, 9, 16, 4],
        [7, 7, 0, 9, 9, 2],
        [7, 7, 4, 9, 9, 7],
      ]),
    ],
  ],
  [/_door$/, door],
  [/trapdoor$/, trapdoor],
  [/carpet$/, () => layer(1)],
  [/torch$/, ({ facing }) => (turnsTo(facing) >= 0 ? face([onWall(2, 3, 13, 3)], facing) : [post(2, 0, 10)])],
  [/_button$/, (p) => attached(onWall(6, 6, 10, 2), p)],
  [/pressure_plate$/, () => [post(14, 0, 1)]],
  [
    /hanging_sign$/,
    (p) =>
      face(
        standing(
          [
            [1, 0, 7, 15, 10, 9],
            [3, 10, 7, 4, 16, 9],
            [12, 10, 7, 13, 16, 9],
          ],
          p,
        ),
        p.facing,
      ),
  ],
  [/wall_sign$/, ({ facing }) => face([onWall(16, 4, 12, 2)], facing)],
  [/_sign$/, (p) => standing([post(2, 0, 8), [0, 8, 7, 16, 16, 9]], p)],
  [/ladder$/, ({ facing }) => face(LADDER, facing)],
  [/sapling$/, () => [post(2, 0, 5), post(8, 5, 12)]],
  [
    /^(water|lava|bubble_column|soul_sand|mud|powder_snow|honey_block|end_gateway|moving_piston|light|cobweb)$/,
    () => 'cube',
  ],
  [/^snow$/, ({ layers }) => (layers === '8' ? 'cube' : layer(2 * (Number(layers) & 7 || 1)))],
  [
    /_bed$/,
    ({ facing, part }) =>
      face([[0, 3, 0, 16, 9, 16], part === 'head' ? [0, 0, 0, 16, 3, 3] : [0, 0, 13, 16, 3, 16]], facing),
  ],
  [/wall_banner$/, ({ facing }) => face([onWall(14, 0, 16, 2)], facing)],
  [/_banner$/, (p) => standing([post(2, 0, 3), [1, 3, 7, 15, 16, 9]], p)],
  [/wall_(head|skull)$/, ({ facing }) => face([onWall(8, 4, 12, 8)], facing)],
  [
    /(?<!sea_|_o_)lantern$/,
    ({ hanging }) => (hanging === 'true' ? [post(6, 1, 8), post(2, 8, 16)] : [post(6, 0, 7), post(4, 7, 9)]),
  ],
  [/_chain$/, (p) => bar(2, p)],
  [
    /(pointed_dripstone|_spike)$/,
    ({ thickness = 'tip', vertical_direction: direction }) => {
      const shape = [thickness === 'tip' ? post(4, 0, 11) : post(thickness === 'base' ? 10 : 6, 0, 16)];
      return direction === 'down' ? upsideDown(shape) : shape;
    },
  ],
  [/_rod$/, ({ facing = 'up' }) => face([onWall(2, 7, 9, 16)], facing)],
  [/amethyst_(bud|cluster)$/, ({ facing = 'up' }) => face([onWall(8, 4, 12, 5)], facing)],
  [/^(lever|tripwire_hook)$/, (p) => attached(onWall(4, 4, 12, 4), p)],
  [/^piston_head$/, ({ facing }) => face([[0, 0, 0, 16, 16, 4], onWall(4, 6, 10, 12)], facing)],
  [
    /^(sticky_)?piston$/,
    ({ facing, extended }) =>
      extended === 'true' ? face([onWall(16, 0, 16, 12), [6, 6, 0, 10, 10, 4]], facing) : 'cube',
  ],
  [
    /rail$/,
    ({ shape = '' }) =>
      turn(
        [
          [2, 0, 0, 4, 1, 16],
          [12, 0, 0, 14, 1, 16],
          [4, 0, 3, 12, 1, 5],
          [4, 0, 11, 12, 1, 13],
        ],
        Number(/^(east_west|ascending_(east|west))$/.test(shape)),
      ),
  ],
  [/^(redstone_wire|tripwire)$/, (p) => [post(4, 0, 1), ...arms(p, () => [[7, 0, 0, 9, 1, 6]])]],
  [/^(vine|glow_lichen|sculk_vein|resin_clump)$/, clinging],
  [/^nether_portal$/, ({ axis }) => turn([[0, 0, 6, 16, 16, 10]], Number(axis === 'z'))],
  [/^end_portal$/, () => layer(12)],
  [/^(pink_petals|wildflowers|leaf_litter|frogspawn)$/, () => [post(12, 0, 1)]],
  [/^(soul_)?fire$/, () => [post(12, 0, 4), post(8, 4, 8), post(4, 8, 13)]],
  [/shelf_mushroom$/, ({ facing }) => face([onWall(10, 8, 11, 6)], facing)],
  [/(mushroom|fungus)$/, () => [post(2, 0, 4), post(6, 4, 7)]],
  [/wall_fan$/, ({ facing }) => face([onWall(12, 7, 9, 9)], facing)],
  [/^(hanging_roots|spore_blossom|pale_hanging_moss)$/, () => upsideDown(tuft(13))],
  [TALL_PLANTS, () => tuft(16)],
  [TALL_FLOWERS, ({ half }) => (half === 'upper' ? [post(2, 0, 4), post(8, 4, 12)] : tuft(16))],
  [FLOWERS, () => [post(2, 0, 6), post(4, 6, 10)]],
];

/** Returns the shape of a block that has a rule. Other blocks are drawn as the collision boxes of their default state. */
export function ruledShape({ name, properties }: BlockState): Shape | 'cube' | undefined {
  return RULES.find(([pattern]) => pattern.test(name))?.[1](properties);
}

/** Whether a state leaves out what its shape depends on. */
export function needsNeighbours({ name, properties }: BlockState): boolean {
  if (isConnector(name)) return COMPASS.every((side) => properties[side] === undefined);
  return name.endsWith('_door') && properties.half === 'upper' && properties.facing === undefined;
}
