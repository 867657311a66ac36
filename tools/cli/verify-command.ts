import type { Level, Vec3 } from 'voxleaf';
import {
  type DoorState,
  type MissedLeaf,
  type VerifyOptions,
  VoxleafError,
  countPvsTriangles,
  verify,
} from 'voxleaf/bake';
import { folderReader, readInput } from './files.js';
import { withLevel } from './input.js';
import { plain, withCommas } from './terminal.js';

interface VerifyFlags extends VerifyOptions {
  budget?: number;
  doors: DoorState;
}

/** How many of the leaves that are over the budget are named. */
const MOST_NAMED = 5;

export async function verifyCommand(pack: string, flags: VerifyFlags): Promise<void> {
  await withLevel(await readInput(pack), pack, async (level) => {
    const { rays, missed } = await verify(level, flags);
    if (missed) throw new VoxleafError('pack', describe(missed, level));
    console.log(
      `${pack}: no visible leaf is missing (${withCommas(rays)} rays, ${withCommas(level.leafCount)} leaves)`,
    );
    if (flags.budget) await checkBudget(level, pack, flags.budget, flags.doors);
  });
}

async function checkBudget(level: Level, pack: string, budget: number, doors: DoorState): Promise<void> {
  const triangles = await countPvsTriangles(level, { doors, readFile: folderReader(pack) });
  const ranked = [...triangles.keys()].sort((a, b) => triangles[b] - triangles[a]);
  const over = ranked.filter((leaf) => triangles[leaf] > budget);
  const costOf = (leaf: number): string => `${labelOf(level, leaf)} has ${withCommas(triangles[leaf])}`;
  const limit = `the budget of ${withCommas(budget)} triangles, with doors ${doors}`;
  if (over.length === 0)
    return console.log(plain(`${pack}: every PVS is within ${limit}; at most, ${costOf(ranked[0])}`));
  const count = over.length === 1 ? '1 leaf is' : `${withCommas(over.length)} leaves are`;
  throw new VoxleafError('limit', `${count} over ${limit}: ${over.slice(0, MOST_NAMED).map(costOf).join('; ')}`);
}

function labelOf(level: Level, index: number): string {
  const { name } = level.leaf(index);
  return name === undefined ? `leaf ${index}` : `leaf ${index} "${name}"`;
}

function describe({ leaf, missing, from, to }: MissedLeaf, level: Level): string {
  const point = (position: Vec3): string => `(${position.map((value) => value.toFixed(3)).join(', ')})`;
  return `${labelOf(level, missing)} is missing from the PVS of ${labelOf(level, leaf)}: sightline ${point(from)} to ${point(to)}`;
}
