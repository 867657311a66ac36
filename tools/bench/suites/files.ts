import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { isPack, readSource } from 'voxleaf/bake';
import { folderReader, readInput } from '../../cli/files.js';
import { REAL_FILES } from '../levels.js';
import type { SuiteResult, TableRow } from '../report.js';
import { runCli, secondsToServe } from '../run-cli.js';
import type { Run } from '../run.js';
import { median, medianTime, repeat } from '../statistics.js';

const RUNS = 5;

/** Times the readers, from bytes in memory to voxels. */
export async function importing(run: Run): Promise<SuiteResult> {
  const own = await Promise.all(
    run.levels('rooms-small', 'rooms', 'three-rooms', 'manor').map((level) => level.input()),
  );
  const rows: TableRow[] = [];
  for (const path of [...own, ...(run.hasInputs ? [] : await realFiles())]) {
    const bytes = await readInput(path);
    if (isPack(bytes, path)) continue;
    const read = (): ReturnType<typeof readSource> => readSource(bytes, path, folderReader(path));
    const { format, voxels } = await read();
    const figures = { KiB: bytes.length / 1024, voxels: voxels.measure().count, ms: await medianTime(RUNS, read) };
    rows.push({ file: basename(path), format, ...figures });
  }
  return { tables: [{ title: 'Reading files', rows }] };
}

/** Picks the smallest and the largest real file of each format. */
async function realFiles(): Promise<string[]> {
  const files: { path: string; size: number }[] = [];
  for (const folder of ['formats', 'levels'].map((name) => join(REAL_FILES, name)).filter((path) => existsSync(path)))
    for (const name of await readdir(folder))
      files.push({ path: join(folder, name), size: (await stat(join(folder, name))).size });
  const bySize = files.sort((a, b) => a.size - b.size).map(({ path }) => path);
  return ['.vox', '.schem', '.litematic', '.nbt', '.schematic'].flatMap((kind) =>
    bySize.filter((path) => extname(path) === kind).filter((_, at, all) => at === 0 || at === all.length - 1),
  );
}

/** Times whole processes on a tiny level, so that nearly all of the time is start-up. */
export async function commands(run: Run): Promise<SuiteResult> {
  const [vox, pack, site] = ['tiny.vox', 'tiny.voxleaf', 'tiny-site'].map((name) => join(run.folder, name));
  const finish = async (...args: string[]): Promise<number> => (await runCli(...args)).seconds;
  const timers: Record<string, () => Promise<number>> = {
    '--version': () => finish('--version'),
    generate: () => finish('generate', 'rooms', '--size', '24,7,24', '-o', vox),
    bake: () => finish('bake', vox, '-o', pack),
    'info, of a .vox': () => finish('info', vox),
    'info, of a pack': () => finish('info', pack),
    'verify --rays 1000': () => finish('verify', pack, '--rays', '1000'),
    export: () => finish('export', pack, '-o', site),
    'view, until it serves': () => secondsToServe('view', pack),
    'edit, until it serves': () => secondsToServe('edit', vox),
  };
  const rows: TableRow[] = [];
  for (const [command, time] of Object.entries(timers))
    rows.push({ command, ms: 1000 * median(await repeat(RUNS, time)) });
  return { tables: [{ title: 'Commands on a tiny level', rows }] };
}
