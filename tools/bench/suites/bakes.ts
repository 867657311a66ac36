import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type BenchLevel, COMPARED_LEVELS } from '../levels.js';
import { type SuiteResult, headline } from '../report.js';
import { runCli } from '../run-cli.js';
import type { Run } from '../run.js';
import { MIB, repeat } from '../statistics.js';

type BakeFigures = Record<'voxels' | 'leaves' | 'seconds' | 'CPU seconds' | 'peak MiB' | 'pack KiB', number>;

/** Measures the whole `voxleaf bake` process, reading and writing included. */
export async function measureBake(level: BenchLevel): Promise<BakeFigures> {
  const { seconds, cpuSeconds, peakBytes } = await level.bake();
  return {
    ...(await level.use(async ({ voxelCount, leafCount }) => ({ voxels: voxelCount, leaves: leafCount }))),
    seconds,
    'CPU seconds': cpuSeconds,
    'peak MiB': peakBytes / MIB,
    'pack KiB': (await stat(level.pack)).size / 1024,
  };
}

export async function bakes(run: Run): Promise<SuiteResult> {
  const rows = [];
  for (const level of run.levels('rooms-small', ...COMPARED_LEVELS))
    rows.push({ level: level.name, ...(await measureBake(level)) });
  return {
    tables: [{ title: 'voxleaf bake, with default options', rows }],
    headlines: [headline('CPU seconds to bake', rows, 'CPU seconds')],
  };
}

/** Compares a bake on one thread with a bake on two. */
export async function threads(run: Run): Promise<SuiteResult> {
  const rows = [];
  for (const level of run.levels('rooms-1024')) {
    const bake = ['bake', '-o', join(level.folder, 'threads.voxleaf'), '--threads'];
    const input = await level.input();
    const [one, two] = await repeat(2, (at) => runCli(...bake, String(at + 1), '--', input));
    rows.push({
      level: level.name,
      '1 thread s': one.seconds,
      '2 threads s': two.seconds,
      times: one.seconds / two.seconds,
    });
  }
  return { tables: [{ title: 'Bake threads', rows }] };
}
