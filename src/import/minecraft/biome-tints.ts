import { BIOME_TABLE } from './biome-table.js';
import type { BlockState } from './block-state.js';

interface Biome {
  name: string;
  grass: number;
  foliage: number;
  water: number;
}

type BiomeColor = Exclude<keyof Biome, 'name'>;

/** Biomes by name, and by the numeric ids that they had before 1.18. Those with the same colours are one entry. */
const BIOMES = new Map<string, Biome>(
  BIOME_TABLE.split('\n').flatMap((line) => {
    const words = line.split(' ');
    const [grass, foliage, water] = words.splice(0, 3).map((hex) => parseInt(hex, 16));
    const biome = { name: words[0], grass, foliage, water };
    return words.map((key) => [key, biome] as const);
  }),
);

const PLAINS = BIOMES.get('plains')!;

const TINTED: [pattern: RegExp, color: BiomeColor][] = [
  [/^(grass_block|(short|tall)_grass|(large_|potted_)?fern|bush|sugar_cane|pink_petals|wildflowers)$/, 'grass'],
  [/^((oak|jungle|acacia|dark_oak|mangrove)_leaves|vine)$/, 'foliage'],
  [/^(water|bubble_column|water_cauldron)$/, 'water'],
];

/** Leaf litter does vary in the game, but only between browns. This is its colour in plains. */
const CONSTANT_TINTS = new Map([
  ['spruce_leaves', 0x619961],
  ['birch_leaves', 0x80a755],
  ['lily_pad', 0x208030],
  ['attached_melon_stem', 0xe0c71c],
  ['attached_pumpkin_stem', 0xe0c71c],
  ['leaf_litter', 0xa37546],
]);

const biomeColorOf = (name: string): BiomeColor | undefined => TINTED.find(([pattern]) => pattern.test(name))?.[1];

const rgb = (...channels: number[]): number =>
  channels.reduce((color, value) => (color << 8) | Math.max(0, Math.min(255, value)), 0);

/**
 * Returns the sRGB colour by which the game multiplies a block's tinted faces, or undefined if it has none. The biome is
 * the pseudo-property `biome`, or else plains.
 */
export function tintOf({ name, properties }: BlockState): number | undefined {
  const color = biomeColorOf(name);
  if (color) return (BIOMES.get(properties.biome ?? '') ?? PLAINS)[color];
  if (name === 'melon_stem' || name === 'pumpkin_stem') {
    const age = Number(properties.age ?? 0);
    return rgb(32 * age, 255 - 8 * age, 4 * age);
  }
  if (name !== 'redstone_wire') return CONSTANT_TINTS.get(name);
  const power = Number(properties.power ?? 0) / 15;
  return rgb(255 * (0.6 * power + (power > 0 ? 0.4 : 0.3)), 255 * (0.7 * power ** 2 - 0.5), 0);
}

/** Returns a block's flat colour in its biome, given its colour in plains. */
export function colorInBiome(color: number, state: BlockState): number {
  const [tint, usual] = [tintOf(state), tintOf({ ...state, properties: { ...state.properties, biome: undefined } })];
  if (!tint || !usual || tint === usual) return color;
  const channel = (value: number, shift: number): number => (value >> shift) & 255;
  return rgb(...[16, 8, 0].map((at) => Math.round((channel(color, at) * channel(tint, at)) / channel(usual, at))));
}

/** Returns the colours of a biome that show on a block: its own tint, and that of the water that it stands in. */
export function biomeColorsOf({ name, properties }: BlockState): BiomeColor[] {
  const isInWater = properties.waterlogged === 'true' || /^(kelp(_plant)?|(tall_)?seagrass)$/.test(name);
  return [biomeColorOf(name), isInWater ? ('water' as const) : undefined].filter((color) => color !== undefined);
}

/**
 * Returns a block's state in a biome, which is a name or a numeric id. Biomes that give the block the same colours give it
 * the same state, so that they share a material. Plains, and unknown biomes, leave it as it is.
 */
export function stateInBiome(state: BlockState, biomeKey: string): BlockState {
  const [colors, biome] = [biomeColorsOf(state), BIOMES.get(biomeKey) ?? PLAINS];
  const alike = [PLAINS, ...BIOMES.values()].find((other) => colors.every((color) => other[color] === biome[color]))!;
  return alike === PLAINS ? state : { ...state, properties: { ...state.properties, biome: alike.name } };
}
