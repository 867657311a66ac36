import type { ShapeBox } from '../../voxels/materials.js';
import { BLOCK_TABLE } from './block-table.js';

/** What is known of a block in its default state. */
export interface BlockInfo {
  light: number;
  /** Its collision shape. `clear` is a cube that can be seen through. */
  body: 'cube' | 'clear' | 'none' | ShapeBox[];
}

function parseBody(text: string): BlockInfo['body'] {
  if (text === 'cube' || text === 'clear' || text === 'none') return text;
  return text.split(';').map((box) => box.split(',').map(Number) as ShapeBox);
}

export const VANILLA_BLOCKS = new Map<string, BlockInfo>(
  BLOCK_TABLE.split('\n').flatMap((line) => {
    const [light, body, ...names] = line.split(' ');
    const block = { light: Number(light), body: parseBody(body) };
    return names.map((name) => [name, block] as const);
  }),
);
