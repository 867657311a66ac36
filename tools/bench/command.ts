import { mkdir } from 'node:fs/promises';
import { arch, availableParallelism, cpus, platform, totalmem } from 'node:os';
import { join } from 'node:path';
import { VoxleafError } from 'voxleaf';
import { readInput, writeAtomically } from '../cli/files.js';
import { temporaryFolder } from '../cli/temporary-folder.js';
import { warn } from '../cli/terminal.js';
import { drawChart } from './chart.js';
import { Unavailable, optional } from './optional.js';
import { type SuiteResult, formatTable } from './report.js';
import { Run, type Settings } from './run.js';
import { DEFAULT_SUITES, LEVEL_SUITES, SUITE_NAMES, type SuiteName } from './suite-names.js';
import type { FrameRow } from './suites/frames.js';

export interface BenchFlags extends Settings {
  suite?: (SuiteName | 'all')[];
  output: string;
}

type Suite = (run: Run) => Promise<SuiteResult & { chart?: FrameRow[] }>;

/** Each suite is imported only when it runs, because most need three, which is an optional dependency. */
const SUITES: Record<SuiteName, () => Promise<Suite>> = {
  bakes: async () => (await import('./suites/bakes.js')).bakes,
  frames: async () => (await import('./suites/frames.js')).frames,
  culling: async () => (await import('./suites/culling.js')).culling,
  streaming: async () => (await import('./suites/streaming.js')).streaming,
  loading: async () => (await import('./suites/loading.js')).loading,
  flight: async () => (await import('./suites/flight.js')).flight,
  minecraft: async () => (await import('./suites/minecraft.js')).minecraft,
  meshing: async () => (await import('./suites/meshing.js')).meshing,
  queries: async () => (await import('./suites/queries.js')).queries,
  edits: async () => (await import('./suites/edits.js')).edits,
  objects: async () => (await import('./suites/objects.js')).objects,
  'level-tool': async () => (await import('./suites/level-tool.js')).levelTool,
  import: async () => (await import('./suites/files.js')).importing,
  commands: async () => (await import('./suites/files.js')).commands,
  scale: async () => (await import('./suites/scale.js')).scale,
  threads: async () => (await import('./suites/bakes.js')).threads,
};

/** Prints each suite's tables as it ends, and keeps the files in `output` up to date, so a stopped run loses little. */
export async function bench(inputs: string[], { suite, output, ...settings }: BenchFlags): Promise<void> {
  for (const input of inputs) await readInput(input);
  await mkdir(output, { recursive: true });
  const { folder, remove } = await temporaryFolder('bench');
  const run = new Run(inputs, folder, settings);
  const found: Record<string, SuiteResult> = {};
  const skipped: Record<string, string> = {};
  try {
    for (const name of chooseSuites(suite, run.hasInputs)) {
      try {
        const measuring = SUITES[name]().then((measure) => measure(run));
        const { chart, ...result } = await optional('three', measuring);
        found[name] = result;
        for (const table of result.tables) if (table.rows.length > 0) console.log(formatTable(table));
        if (chart) await writeAtomically(join(output, 'frames.svg'), drawChart(chart, captionOf(run)));
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        warn(`skipped the suite "${name}": ${(skipped[name] = error.message)}`);
      }
      const results = { machine: { ...machine(), ...run.graphics }, settings, suites: found, skipped };
      await writeAtomically(join(output, 'results.json'), `${JSON.stringify(results, undefined, 2)}\n`);
    }
  } finally {
    await run.close().finally(remove);
  }
  if (Object.keys(found).length === 0) throw new VoxleafError('input', 'no suite could run');
  const rows = Object.values(found).flatMap((result) => result.headlines ?? []);
  if (rows.length > 0) console.log(formatTable({ title: 'Geometric means and ranges over the levels', rows }));
  console.log(`${captionOf(run)}\nWrote the results to ${output}`);
}

function chooseSuites(asked: BenchFlags['suite'], hasInputs: boolean): readonly SuiteName[] {
  if (!asked) return hasInputs ? LEVEL_SUITES : DEFAULT_SUITES;
  return SUITE_NAMES.filter((name) => asked.includes(name) || asked.includes('all'));
}

function machine(): { cpu: string; cores: number; memoryGiB: number; system: string; node: string } {
  return {
    cpu: cpus()[0]?.model ?? 'unknown',
    cores: availableParallelism(),
    memoryGiB: Math.round(totalmem() / 2 ** 30),
    system: `${platform()} ${arch()}`,
    node: process.version,
  };
}

function captionOf({ graphics, settings }: Run): string {
  const { cpu, cores, system } = machine();
  const hardware = `${cores} cores (${cpu === 'unknown' ? system : cpu})`;
  if (!graphics) return hardware;
  const renderer = graphics.software ? 'software rendering, no GPU' : graphics.renderer;
  return `Chromium ${graphics.chromium} at ${settings.resolution.join('x')}, ${renderer}, ${hardware}`;
}
