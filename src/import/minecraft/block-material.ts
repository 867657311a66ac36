import { type Material, type ShapeBox, createMaterial } from '../../voxels/materials.js';
import { colorInBiome } from './biome-tints.js';
import { blockColor } from './block-colors.js';
import { PLANT, face, ruledShape } from './block-shapes.js';
import type { BlockState, Properties } from './block-state.js';
import { guessBlock } from './guess-block.js';
import { type BlockInfo, VANILLA_BLOCKS } from './vanilla.js';

const OPACITIES: [pattern: RegExp, opacity: number][] = [
  [/^(barrier|light|moving_piston)$/, 0],
  [/^tinted_glass$/, 0.8],
  [/stained_glass(_pane)?$/, 0.5],
  [/(glass|window)(?!.*:)/, 0.22],
  [/^(water|bubble_column)$/, 0.6],
  [/^(ice|frosted_ice|slime_block|honey_block|nether_portal|beacon)$/, 0.7],
  [/:(\w+_)?ice$/, 0.7],
  [/^cobweb$/, 0.3],
  [/^(soul_)?fire$/, 0.8],
];

const whenLit = (level: number) => (properties: Properties) => (properties.lit === 'true' ? level : 0);

/** The light levels that depend on a block's state. The first match counts. */
const LIGHT_RULES: [pattern: RegExp, level: (properties: Properties) => number][] = [
  [/exposed_copper_bulb$/, whenLit(12)],
  [/weathered_copper_bulb$/, whenLit(8)],
  [/oxidized_copper_bulb$/, whenLit(4)],
  [/lamp$|copper_bulb$/, whenLit(15)],
  [/furnace$|smoker$/, whenLit(13)],
  [/redstone_ore$/, whenLit(9)],
  [/candle/, ({ lit, candles = '1' }) => (lit === 'true' ? 3 * Number(candles) : 0)],
  [/^cave_vines/, ({ berries }) => (berries === 'true' ? 14 : 0)],
  [/^light$/, ({ level = '15' }) => Number(level)],
  [/^glow_lichen$/, () => 7],
  [/^respawn_anchor$/, ({ charges = '0' }) => 4 * Number(charges) - 1],
  [/^sea_pickle$/, ({ waterlogged, pickles = '1' }) => (waterlogged === 'false' ? 0 : 3 + 3 * Number(pickles))],
  [/^vault$/, ({ vault_state: state = 'inactive' }) => (state === 'inactive' ? 6 : 12)],
  [
    /^trial_spawner$/,
    ({ trial_spawner_state: state = 'inactive' }) =>
      state === 'waiting_for_players' ? 4 : /^(inactive|cooldown)$/.test(state) ? 0 : 8,
  ],
];

/** In the game, fences and walls collide up to this height, so that nobody can jump over them. */
const FENCE_HEIGHT = 1.5;

/** The game lets a player through these, or lets a player open them. */
const WALK_THROUGH = /^(?!.*potted_).*(fence_gate|torch|_button|pressure_plate|_sign|sapling|ladder|scaffolding)$/;

/** These have no collision in their default state, but a walker who could not swim or climb out must stand on them. */
const WALK_ON = /^(powder_snow|snow)$/;

const lookUp = <Value>(table: [RegExp, Value][], name: string): Value | undefined =>
  table.find(([pattern]) => pattern.test(name))?.[1];

function lightOf({ name, properties }: BlockState, block: BlockInfo): number {
  const level = lookUp(LIGHT_RULES, name)?.(properties) ?? (properties.lit === 'false' ? 0 : block.light);
  return level > 0 ? Math.min(15, Math.round(level)) : 0;
}

function shapeOf(state: BlockState, { body }: BlockInfo): ShapeBox[] | undefined {
  const ruled = ruledShape(state);
  if (ruled) return ruled === 'cube' ? undefined : ruled;
  if (body === 'none') return PLANT;
  // Default states face north. The hopper's faces down, but only its spout would turn.
  const { facing } = state.properties;
  return Array.isArray(body) ? face(body, facing === 'up' || facing === 'down' ? 'north' : facing) : undefined;
}

/** Returns how a block is drawn and collided with. */
export function blockMaterial(state: BlockState): Material {
  const { name } = state;
  const block = VANILLA_BLOCKS.get(name) ?? guessBlock(state);
  const opacity = lookUp(OPACITIES, name);
  const isCutout = block.body === 'clear' || /^(lava|end_gateway)$/.test(name);
  const shape = shapeOf(state, block);
  const emissive = lightOf(state, block);
  return createMaterial(
    name.includes(':') ? name : `minecraft:${name}`,
    colorInBiome(blockColor(name, emissive > 0), state),
    {
      ...(opacity === undefined ? { kind: isCutout ? 'cutout' : 'opaque' } : { kind: 'translucent', opacity }),
      emissive,
      solid: WALK_ON.test(name) || !(block.body === 'none' || WALK_THROUGH.test(name)),
      ...(shape && { shape }),
      ...(/(fence|_wall)$/.test(name) && { collisionHeight: FENCE_HEIGHT }),
    },
  );
}
