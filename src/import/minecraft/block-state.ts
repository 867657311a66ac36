import { field, isCompound, isText } from './fields.js';
import type { Tag } from './nbt.js';

export type Properties = Partial<Record<string, string>>;

export interface BlockState {
  /** A vanilla block's has no namespace: `oak_stairs`, but `create:cogwheel`. */
  name: string;
  properties: Properties;
}

/** Longer than any real name, and short enough to match against patterns and to print. */
const MAX_NAME_LENGTH = 128;

const cleanName = (name: string): string =>
  name
    .slice(0, MAX_NAME_LENGTH)
    .toLowerCase()
    .replace(/^minecraft:/, '')
    .replace(/[^\w:./-]/g, '?');

/** From text such as `minecraft:oak_stairs[facing=east,half=top]`. */
export function parseBlockState(text: string): BlockState {
  const [name, list] = text.split(/[[\]]/, 2);
  const pairs = list ? list.split(',').map((pair) => pair.split('=', 2)) : [];
  return { name: cleanName(name), properties: Object.fromEntries(pairs) as Properties };
}

/** From a palette entry of a structure or a litematic. */
export function blockStateOfTag(tag: Tag): BlockState {
  const properties = isCompound(tag) && isCompound(tag.Properties) ? Object.entries(tag.Properties) : [];
  return {
    name: cleanName(field(tag, 'Name', isText)),
    properties: Object.fromEntries(properties.filter((entry): entry is [string, string] => isText(entry[1]))),
  };
}
