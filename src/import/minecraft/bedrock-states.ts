import { BEDROCK_BLOCKS, BEDROCK_RULES } from './bedrock-table.js';
import { type BlockState, type Properties, parseBlockState } from './block-state.js';
import { field, isCompound, isText } from './fields.js';
import type { Tag } from './nbt.js';
import { VANILLA_BLOCKS } from './vanilla.js';

const RULES = BEDROCK_RULES.split('\n').map((line) => line.split(' '));

const RULES_BY_BLOCK = new Map(
  BEDROCK_BLOCKS.split('\n').flatMap((line) => {
    const [numbers, ...names] = line.split(' ');
    const rules = numbers.split(',').flatMap((number) => (number ? [RULES[Number(number)]] : []));
    return names.map((name) => [name, rules] as const);
  }),
);

/** Returns the Java Edition state of an entry of a Bedrock Edition palette. A block that Java lacks keeps its name. */
export function javaState(entry: Tag): BlockState {
  // Some names were in camel case before 1.18.30, and the table has them as they were.
  const { name } = parseBlockState(field(entry, 'name', isText));
  const given = new Map<string, string>();
  for (const [key, value] of Object.entries(isCompound(entry) && isCompound(entry.states) ? entry.states : {}))
    if (typeof value !== 'object') given.set(key.replace('minecraft:', ''), String(value));
  const found: Properties = {};
  for (const [property, keys, ...cases] of RULES_BY_BLOCK.get(name) ?? []) {
    const values = keys === '-' ? '' : keys.split(',').map((key) => given.get(key) ?? '?');
    const match = cases.find((text) => text.startsWith(`${values.toString()}=`));
    if (match) found[property] ??= match.slice(match.indexOf('=') + 1);
  }
  const { name: javaName = name, ...properties } = found;
  // The upper half of a door stores only the hinge. It takes the rest from the lower half, once that is placed.
  const { half, hinge } = properties;
  if (half === 'upper' && hinge) return { name: javaName, properties: { half, hinge } };
  return {
    name: VANILLA_BLOCKS.has(javaName) || javaName.includes(':') ? javaName : `bedrock:${javaName}`,
    properties,
  };
}
