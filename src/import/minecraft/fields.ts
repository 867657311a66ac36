import { badInput } from '../limits.js';
import type { Compound, Tag } from './nbt.js';

type Guard<Value extends Tag> = (tag: Tag | undefined) => tag is Value;

export const isInteger = (tag: Tag | undefined): tag is number => Number.isInteger(tag);
export const isText = (tag: Tag | undefined): tag is string => typeof tag === 'string';
export const isBytes = (tag: Tag | undefined): tag is Uint8Array => tag instanceof Uint8Array;
export const isList = (tag: Tag | undefined): tag is Tag[] => Array.isArray(tag);
export const isCompound = (tag: Tag | undefined): tag is Compound =>
  typeof tag === 'object' && !isBytes(tag) && !isList(tag);

export const isTriple = (tag: Tag | undefined): tag is [number, number, number] =>
  isList(tag) && tag.length === 3 && tag.every(isInteger);

/** Returns a tag that `owner` must have, or throws if it is missing or of the wrong type. */
export function field<Value extends Tag>(owner: Tag | undefined, key: string, is: Guard<Value>): Value {
  const tag = isCompound(owner) ? owner[key] : undefined;
  if (is(tag)) return tag;
  throw badInput(`is damaged: its "${key}" tag is ${tag === undefined ? 'missing' : 'of the wrong type'}`);
}
