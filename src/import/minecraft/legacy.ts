import { type BlockState, parseBlockState } from './block-state.js';
import { LEGACY_TABLE } from './legacy-table.js';
import { VANILLA_BLOCKS } from './vanilla.js';

// Minecraft 1.13 "flattened" its blocks: `wool[color=red]`, once also id 35 with data 14, became `red_wool`.

const FIRST_FLATTENED_DATA_VERSION = 1451;

/** These blocks have been renamed since the flattening. */
const LATER_NAMES = new Map(
  Object.entries({
    grass: 'short_grass',
    grass_path: 'dirt_path',
    sign: 'oak_sign',
    wall_sign: 'oak_wall_sign',
    chain: 'iron_chain',
  }),
);

/** Old values of `variant`, `color` and `type`, and the word that the block's present name has instead. */
const LATER_WORDS = new Map(
  Object.entries({
    silver: 'light_gray',
    smooth_granite: 'polished_granite',
    smooth_diorite: 'polished_diorite',
    smooth_andesite: 'polished_andesite',
    smooth_sandstone: 'cut',
    smooth_red_sandstone: 'cut',
    lines_x: 'pillar',
    lines_y: 'pillar',
    lines_z: 'pillar',
    tall_grass: 'grass',
    houstonia: 'azure_bluet',
    syringa: 'lilac',
    paeonia: 'peony',
    double_rose: 'rose_bush',
    double_grass: 'tall_grass',
    double_fern: 'large_fern',
    wood_old: 'oak',
  }),
);

const rows = LEGACY_TABLE.split('\n').map((line) => line.split(' '));
const rowsById = new Map(rows.map((row) => [Number(row[0]), row]));
const rowsByName = new Map(rows.map((row) => [row[1], row]));

/** Returns the present state for each data value of a row of the table. */
function statesOf(row: string[]): (BlockState | undefined)[] {
  let name = '';
  return row.slice(2).map((text) => {
    if (text === '-') return undefined;
    const state = parseBlockState(text);
    name = state.name || name;
    return { name: LATER_NAMES.get(name) ?? name, properties: state.properties };
  });
}

/** A mod's block with one of these endings uses its data value as the vanilla block with this id does. */
const MOD_FAMILIES = Object.entries({ stairs: 53, double_slab: 125, slab: 126, trapdoor: 96, door: 64, gate: 107 });

function stateInRow(row: string[] | undefined, data: number): BlockState | undefined {
  const states = statesOf(row ?? []);
  return states.at(data) ?? states.find(Boolean);
}

/** `names` is the file's own table of ids, where it has one. */
export function stateOfNumericId(id: number, data: number, names?: Map<number, string>): BlockState {
  const name = names?.get(id) ?? rowsById.get(id)?.[1] ?? `legacy:${id}`;
  const family = MOD_FAMILIES.find(([ending]) => name.endsWith(ending))?.[1] ?? -1;
  const state = stateInRow(rowsByName.get(name), data) ?? {
    name: LATER_NAMES.get(name) ?? name,
    properties: stateInRow(rowsById.get(family), data)?.properties ?? {},
  };
  // The upper half of a door stored only the hinge. It takes the rest from the lower half, once that is placed.
  const { half, hinge } = state.properties;
  return half === 'upper' && hinge ? { name: state.name, properties: { half, hinge } } : state;
}

function flatten({ name, properties }: BlockState, row: string[]): BlockState {
  const typed = properties.variant ?? properties.color ?? properties.type ?? name;
  const word = LATER_WORDS.get(typed) ?? typed.replace('stonebrick', 'stone_brick');
  const states = statesOf(row).filter((state) => state !== undefined);
  const matches = states.filter((state) => state.name.includes(word)).sort((a, b) => a.name.length - b.name.length);
  const later = matches.at(0) ?? states.at(0);
  const { lit, type } = later?.properties ?? {};
  return {
    name: later?.name ?? name,
    properties: { ...properties, ...(lit && { lit }), ...(type === 'double' && { type }) },
  };
}

/** Whether a state can only be from after the flattening. */
const isFlattened = ({ name, properties: { waterlogged, layers, type } }: BlockState): boolean =>
  VANILLA_BLOCKS.has(name) &&
  (!rowsByName.has(name) || Boolean(waterlogged ?? (name === 'snow' ? layers : name === 'stone_slab' && type)));

/**
 * Gives a palette's blocks their present names. Some names changed their meaning in the flattening, and some tools stamp
 * a new palette with an old data version or none, so a palette counts as old only if none of its states says otherwise.
 */
export function modernPalette(states: BlockState[], dataVersion = 0): BlockState[] {
  const isOld = dataVersion < FIRST_FLATTENED_DATA_VERSION && !states.some(isFlattened);
  return states.map((state) => {
    const laterName = LATER_NAMES.get(state.name);
    const row = rowsByName.get(state.name);
    if (row && (isOld || !(laterName ?? VANILLA_BLOCKS.has(state.name)))) return flatten(state, row);
    return laterName ? { ...state, name: laterName } : state;
  });
}
