import { normalOf } from '../../mesh/block-models.js';
import { type ModelQuad, SHAPE_UNITS, type ShapeBox } from '../../voxels/materials.js';
import { DIRECTIONS, type Element, type Face, type Part, placeElement } from '../resource-pack/faces.js';
import { COMPASS, FLOWERS, TALL_FLOWERS, TALL_PLANTS, ruledShape } from './block-shapes.js';
import type { BlockState } from './block-state.js';
import { VANILLA_BLOCKS } from './vanilla.js';

// How torches and plants are drawn with no resource pack. The colours are model-labelled.

const WOOD = 0x6b4f2c;
const STALK = 0x4d8232;

const inVoxel = (at: number): number => Math.max(0, Math.min(SHAPE_UNITS, at));

/** Culling takes a block to lie within its voxel, so corners that reach out of it are moved in. */
export const modelQuads = (faces: Face[], look: (face: Face) => Pick<ModelQuad, 'tile' | 'color'>): ModelQuad[] =>
  faces
    .map((face) => ({ face, corners: face.corners.flat().map(inVoxel) }))
    .filter((quad) => Number.isFinite(normalOf(quad)[0]))
    .map(({ face, corners }) => ({
      corners,
      ...look(face),
      ...(face.texture && { uv: face.uv.flat().map(inVoxel) }),
      ...(face.cull !== undefined && { cull: face.cull }),
      ...(!face.isShaded && { litFromAbove: true }),
    }));

/** Places a box of an upright torch. One on a wall leans out from it. */
export function torchPart({ properties }: BlockState, [x0, y0, z0, x1, y1, z1]: ShapeBox, texture = ''): Part {
  const turns = COMPASS.indexOf(properties.facing as 'north');
  const [up, back] = turns < 0 ? [0, 0] : [3, 7];
  const uvOn = (direction: string): number[] => (direction === 'up' ? [7, 6, 9, 8] : [7, 6, 9, 16]);
  const element: Element = {
    from: [x0, y0 + up, z0 + back],
    to: [x1, y1 + up, z1 + back],
    rotation: { origin: [8, 3, 15], axis: 'x', angle: turns < 0 ? 0 : -22.5 },
    faces: Object.fromEntries(DIRECTIONS.map((direction) => [direction, { texture, uv: uvOn(direction) }])),
  };
  return placeElement(element, { y: 90 * Math.max(0, turns) });
}

export const isPlant = (state: BlockState): boolean =>
  [TALL_PLANTS, TALL_FLOWERS, FLOWERS].some(
    (pattern) => pattern.test(state.name) && !state.name.startsWith('potted_'),
  ) ||
  (VANILLA_BLOCKS.get(state.name)?.body === 'none' && !ruledShape(state));

/** An upright shape across a diagonal of the voxel: its distance from the middle and its height, at each of four corners. */
type Outline = number[];

/** Draws an outline on both diagonals, from both sides. */
const crossed = (outline: Outline, color?: number): ModelQuad[] =>
  [1, -1].flatMap((diagonal) =>
    [
      [0, 1, 2, 3],
      [1, 0, 3, 2],
    ].map((order) => ({
      corners: order.flatMap((corner) => [
        8 + outline[2 * corner],
        outline[2 * corner + 1],
        8 + diagonal * outline[2 * corner],
      ]),
      litFromAbove: true,
      ...(color !== undefined && { color }),
    })),
  );

const blade = (foot: number, tip: number, height: number): Outline => [
  foot - 1,
  0,
  foot + 1,
  0,
  tip - 0.1,
  height,
  tip + 0.1,
  height,
];

const bloom = (height: number, radius: number): Outline => [
  0,
  height - radius,
  0.7 * radius,
  height,
  -0.7 * radius,
  height,
  0,
  height + radius,
];

export function plainModel(state: BlockState): ModelQuad[] | undefined {
  const { name, properties } = state;
  if (name.endsWith('torch'))
    return [
      ...modelQuads(torchPart(state, [7, 0, 7, 9, 8, 9]).faces, () => ({ color: WOOD })),
      ...modelQuads(torchPart(state, [6.5, 8, 6.5, 9.5, 11, 9.5]).faces, () => ({})),
    ];
  if (!isPlant(state)) return undefined;
  const isTop = properties.half === 'upper';
  if (FLOWERS.test(name) || (TALL_FLOWERS.test(name) && isTop))
    return [...crossed(blade(0, 0, 7), STALK), ...crossed(bloom(8, isTop ? 5 : 3))];
  const isStem = (TALL_PLANTS.test(name) || TALL_FLOWERS.test(name)) && !isTop;
  const blades = isStem
    ? [
        [-3, 0, -1, 0, -4, 16, -2, 16],
        [1, 0, 3, 0, 2, 16, 4, 16],
      ]
    : [blade(-2, -5, 9), blade(0.5, 1, 13), blade(3, 5.5, 8)];
  return blades.flatMap((outline) => crossed(outline, TALL_FLOWERS.test(name) ? STALK : undefined));
}
