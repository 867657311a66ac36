import type { LevelFile } from './level/schema.js';
import { nameFile } from './limits.js';

export type { LevelFile, MaterialOverride, VoxelEdit } from './level/schema.js';

/** Reads and checks a `name.level.json`. Corners come back sorted, and paths with forward slashes. */
export async function parseLevelFile(bytes: Uint8Array, fileName: string): Promise<LevelFile> {
  // The schema library is loaded on first use, since most bakes start from a voxel file.
  const { parseLevel } = await import('./level/parse.js');
  try {
    return parseLevel(bytes);
  } catch (error) {
    throw nameFile(error, fileName);
  }
}

/** These keys come first in any object, in this order. The others follow in alphabetical order. */
const LEADING_KEYS =
  `$schema version voxels dimension box resourcePacks name type distance model min max position rotation scale
  budget start sky fog textures materials ground rooms openings stairs leaves doors props lights entities tour edits
  color near far top horizon bottom`.split(/\s+/);

const rank = (key: string): number => (LEADING_KEYS.includes(key) ? LEADING_KEYS.indexOf(key) : LEADING_KEYS.length);

function members(object: object, format: (value: unknown, key: string) => string): string[] {
  return Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => rank(a) - rank(b) || (a < b ? -1 : 1))
    .map(([key, value]) => `${JSON.stringify(key)}: ${format(value, key)}`);
}

function oneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inside = members(value, oneLine).join(', ');
  return inside ? `{ ${inside} }` : '{}';
}

const block = (open: string, lines: string[], close: string, indent: string): string =>
  lines.length > 0
    ? `${open}\n${lines.map((line) => `${indent}  ${line}`).join(',\n')}\n${indent}${close}`
    : open + close;

/** Returns the text of a level file, with its keys in a fixed order and one line for each leaf, door, prop or material. */
export function formatLevelFile(file: LevelFile): string {
  const sections = members(file, (value, key) => {
    if (Array.isArray(value)) return block('[', value.map(oneLine), ']', '  ');
    return key === 'materials' ? block('{', members(file.materials ?? {}, oneLine), '}', '  ') : oneLine(value);
  });
  return `${block('{', sections, '}', '')}\n`;
}
