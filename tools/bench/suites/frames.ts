import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { boxVolume } from 'voxleaf';
import type { BenchLevel } from '../levels.js';
import { METHODS, type Method } from '../methods.js';
import { Unavailable } from '../optional.js';
import type { Frame } from '../page/timed-renderer.js';
import { views } from '../paths.js';
import { type SuiteResult, type Target, atLeast, atMost } from '../report.js';
import type { Run } from '../run.js';
import { bakeSections } from '../sections/section-pack.js';
import { SECTION_SIZE, sectionedBox } from '../sections/sections.js';
import { mean, median, percentile } from '../statistics.js';

/** Larger levels are skipped, because this suite keeps two whole copies of the level in memory. */
const MAX_SECTIONS = 16_384;

export type FrameRow = {
  level: string;
  method: Method;
  triangles: number;
  'draw calls': number;
  'culling ms': number;
  'median ms': number;
  'p99 ms': number;
};

/** Draws the same views of each level in Chromium with each method of culling. */
export async function frames(run: Run): Promise<SuiteResult & { chart: FrameRow[] }> {
  const rows: FrameRow[] = [];
  const real = ['woodland-mansion', 'brimstone-mines'] as const;
  for (const level of run.levels('manor', 'three-rooms', 'rooms', 'caves', ...real, 'terrain', 'hall')) {
    const drawn = await drawSideBySide(run, level);
    rows.push(...METHODS.map((method) => summarise(level.name, method, drawn[method])));
  }
  const title = `Side by side: ${run.settings.views} views at ${run.settings.resolution.join('x')}`;
  return { tables: [{ title, rows }], targets: run.hasInputs ? [] : targetsOf(rows), chart: rows };
}

async function drawSideBySide(run: Run, level: BenchLevel): Promise<Record<Method, Frame[]>> {
  const { seed, resolution } = run.settings;
  const browser = await run.browser();
  const sections = join(level.folder, 'sections.voxleaf');
  const poses = await level.use(async (opened) => {
    if (boxVolume(sectionedBox(opened)) > MAX_SECTIONS * SECTION_SIZE ** 3)
      throw new Unavailable(`${level.name} spans more than ${MAX_SECTIONS} sections, too many to draw without culling`);
    await writeFile(sections, await bakeSections(opened));
    return views(opened, run.settings.views, seed);
  });
  const [pack, sectionPack] = [level.pack, sections].map((file) => browser.urlOf(file));
  return browser.withPage((call) => call('sideBySide', { pack, sectionPack, poses, resolution }));
}

function summarise(level: string, method: Method, drawn: Frame[]): FrameRow {
  const all = (figure: keyof Frame): number[] => drawn.map((frame) => frame[figure]);
  return {
    level,
    method,
    triangles: mean(all('triangles')),
    'draw calls': mean(all('drawCalls')),
    'culling ms': median(all('cullMs')),
    'median ms': median(all('frameMs')),
    'p99 ms': percentile(all('frameMs'), 0.99),
  };
}

function targetsOf(rows: FrameRow[]): Target[] {
  const ms = (level: string, method: Method): number =>
    rows.find((row) => row.level === level && row.method === method)?.['median ms'] ?? Number.NaN;
  const targets = [
    atLeast(2, 'manor tour: frame rate over the section graph', ms('manor', 'section graph') / ms('manor', 'full')),
    atLeast(10, 'manor tour: frame rate over frustum', ms('manor', 'frustum') / ms('manor', 'full')),
    ...['terrain', 'hall'].map((open) =>
      atMost(1.05, `${open}: frame time of full over frustum`, ms(open, 'full') / ms(open, 'frustum')),
    ),
  ];
  // Only a checkout has the manor.
  return targets.filter(({ measured }) => !Number.isNaN(measured));
}
