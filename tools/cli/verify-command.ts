import type { Level, Vec3 } from 'voxleaf';
import { type MissedLeaf, type VerifyOptions, VoxleafError, verify } from 'voxleaf/bake';
import { readInput } from './files.js';
import { withLevel } from './input.js';
import { withCommas } from './terminal.js';

export async function verifyCommand(pack: string, options: VerifyOptions): Promise<void> {
  await withLevel(await readInput(pack), pack, async (level) => {
    const { rays, missed } = await verify(level, options);
    if (missed) throw new VoxleafError('pack', describe(missed, level));
    console.log(
      `${pack}: no visible leaf is missing (${withCommas(rays)} rays, ${withCommas(level.leafCount)} leaves)`,
    );
  });
}

function describe({ leaf, missing, from, to }: MissedLeaf, level: Level): string {
  const point = (position: Vec3): string => `(${position.map((value) => value.toFixed(3)).join(', ')})`;
  const label = (index: number): string => {
    const { name } = level.leaf(index);
    return name === undefined ? `leaf ${index}` : `leaf ${index} "${name}"`;
  };
  return `${label(missing)} is missing from the PVS of ${label(leaf)}: sightline ${point(from)} to ${point(to)}`;
}
