import type { Material } from '../../voxels/materials.js';
import { field, isCompound, isText } from './fields.js';
import type { Tag } from './nbt.js';

export type Properties = Partial<Record<string, string>>;

export interface BlockState {
  /** Only a mod's block has a namespace, as in `oak_stairs` and `create:cogwheel`. */
  name: string;
  properties: Properties;
}

/** Names are cut to this length, which no real one reaches, so that they are cheap to match and to print. */
const MAX_NAME_LENGTH = 128;

const cleanName = (name: string): string =>
  name
    .slice(0, MAX_NAME_LENGTH)
    .toLowerCase()
    .replace(/^minecraft:/, '')
    .replace(/[^\w:./-]/g, '?');

/** Parses text such as `minecraft:oak_stairs[facing=east,half=top]`. */
export function parseBlockState(text: string): BlockState {
  const [name, list] = text.split(/[[\]]/, 2);
  const pairs = list ? list.split(',').map((pair) => pair.split('=', 2)) : [];
  return { name: cleanName(name), properties: Object.fromEntries(pairs) as Properties };
}

/** Writes properties as `Material.state` has them. */
export const formatProperties = (properties: Properties): string =>
  Object.entries(properties)
    .flatMap(([key, value]) => (value === undefined ? [] : `${cleanName(key)}=${cleanName(value)}`))
    .sort()
    .join();

/** Returns the block that a material was made from, if it is one. */
export const stateOfMaterial = ({ name, state }: Material): BlockState | undefined =>
  state === undefined ? undefined : parseBlockState(`${name}[${state}]`);

/** Returns the values of a default state that differ from what is assumed for a property that is missing. */
const defaultState = (name: string): Properties =>
  isConnector(name) ? { north: 'false' } : name.endsWith('wall_torch') ? { facing: 'north' } : {};

/**
 * Reads a palette entry of a structure or a litematic. It is `{ Name, Properties }` up to Minecraft 26.2, and then
 * `{ id, properties }` or the bare name of a default state. In a list of mixed types, a name is wrapped as `{ "": name }`.
 */
export function blockStateOfTag(tag: Tag): BlockState {
  const entry = isCompound(tag) ? tag : { id: tag };
  const id = entry.id ?? entry[''];
  const name = cleanName(isText(id) ? id : field(entry, 'Name', isText));
  const given = entry.properties ?? entry.Properties;
  if (!isCompound(given)) return { name, properties: id ? defaultState(name) : {} };
  const pairs = Object.entries(given).filter((pair): pair is [string, string] => isText(pair[1]));
  return { name, properties: Object.fromEntries(pairs) };
}

/** Whether a block joins its neighbours, as a fence does. */
export const isConnector = (name: string): boolean => /(fence|_wall|_pane|_bars)$/.test(name);

export const isDoor = (name: string): boolean => name.endsWith('_door');
