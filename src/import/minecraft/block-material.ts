import { type Material, type ShapeBox, createMaterial } from '../../voxels/materials.js';
import { blockColor } from './block-colors.js';
import { PLANT, face, ruledShape } from './block-shapes.js';
import type { BlockState } from './block-state.js';
import { VANILLA_BLOCKS, type VanillaBlock } from './vanilla.js';

const OPACITIES: [pattern: RegExp, opacity: number][] = [
  [/^(barrier|light|moving_piston)$/, 0],
  [/^tinted_glass$/, 0.8],
  [/stained_glass(_pane)?$/, 0.5],
  [/glass(_pane)?$/, 0.22],
  [/^(water|bubble_column)$/, 0.6],
  [/^(ice|frosted_ice|slime_block|honey_block|nether_portal|beacon)$/, 0.7],
  [/^cobweb$/, 0.3],
  [/^(soul_)?fire$/, 0.8],
];

/** Light while `lit`, for blocks that are dark by default. */
const LIT_LEVELS: [pattern: RegExp, level: number][] = [
  [/lamp$|copper_bulb$/, 15],
  [/furnace$|smoker$/, 13],
  [/candle/, 9],
  [/redstone_ore$/, 9],
];

/** The game lets a player through these, or lets a player open them. */
const WALK_THROUGH = /^(?!potted_).*(fence_gate|torch|_button|pressure_plate|_sign|sapling|ladder|scaffolding)$/;

/** These have no collision in their default state, but a walker who could not swim or climb out must stand on them. */
const WALK_ON = /^(powder_snow|snow)$/;

const lookUp = (table: [RegExp, number][], name: string): number | undefined =>
  table.find(([pattern]) => pattern.test(name))?.[1];

function lightOf({ name, properties: { lit, berries, level } }: BlockState, block: VanillaBlock | undefined): number {
  if (lit === 'false') return 0;
  if (berries === 'true') return 14;
  if (name === 'light' && level) return Number(level) & 15;
  return (
    (lit === 'true' ? lookUp(LIT_LEVELS, name) : undefined) ?? block?.light ?? (/(torch|lantern)$/.test(name) ? 14 : 0)
  );
}

function shapeOf(state: BlockState, block: VanillaBlock | undefined): ShapeBox[] | undefined {
  const ruled = ruledShape(state, block !== undefined);
  if (ruled) return ruled === 'cube' ? undefined : ruled;
  if (block?.body === 'none') return PLANT;
  // Default states face north, but for the hopper, whose spout alone would turn.
  const { facing } = state.properties;
  return Array.isArray(block?.body)
    ? face(block.body, facing === 'up' || facing === 'down' ? 'north' : facing)
    : undefined;
}

function kindOf(name: string, block: VanillaBlock | undefined): Material['kind'] {
  const isOpen = block?.body === 'clear' || /^(lava|end_gateway)$|leaves$/.test(name);
  return isOpen ? 'cutout' : 'opaque';
}

/** How a block is drawn and collided with. An unknown block is guessed at by the words of its name. */
export function blockMaterial(state: BlockState): Material {
  const { name } = state;
  const block = VANILLA_BLOCKS.get(name);
  const opacity = lookUp(OPACITIES, name);
  const shape = shapeOf(state, block);
  const emissive = lightOf(state, block);
  return createMaterial(name.includes(':') ? name : `minecraft:${name}`, blockColor(name, emissive > 0), {
    ...(opacity === undefined ? { kind: kindOf(name, block) } : { kind: 'translucent', opacity }),
    emissive,
    solid: WALK_ON.test(name) || !(block?.body === 'none' || WALK_THROUGH.test(name)),
    ...(shape && { shape }),
  });
}
