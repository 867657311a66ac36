import { boxVolume } from 'voxleaf';
import { type BenchLevel, COMPARED_LEVELS } from '../levels.js';
import { Unavailable } from '../optional.js';
import type { Method } from '../page/side-by-side.js';
import type { Frame } from '../page/timed-renderer.js';
import { views } from '../paths.js';
import { type SuiteResult, ratios } from '../report.js';
import type { Run } from '../run.js';
import { SECTION_SIZE, alignBox } from '../sections/sections.js';
import { mean, median, percentile } from '../statistics.js';

/** Larger levels are skipped, because this suite keeps several whole copies of the level in memory. */
const MAX_SECTIONS = 16_384;

export type FrameRow = {
  level: string;
  method: Method;
  triangles: number;
  'draw calls': number;
  'culling ms': number;
  'main thread ms': number;
  'median ms': number;
  'p99 ms': number;
};

/** Draws the same views of each level in Chromium with each method of culling. */
export async function frames(run: Run): Promise<SuiteResult & { chart: FrameRow[] }> {
  const rows: FrameRow[] = [];
  for (const level of run.levels(...COMPARED_LEVELS)) rows.push(...(await drawSideBySide(run, level)));
  const title = `Side by side: ${run.settings.views} views at ${run.settings.resolution.join('x')}`;
  const headlines = ['frustum', 'greedy', 'section graph', 'other build'].map((method) =>
    ratios(`frame rate of full over ${method}`, rows, 'median ms', method, 'full'),
  );
  headlines.push(ratios('main thread time of full over other build', rows, 'main thread ms', 'full', 'other build'));
  return { tables: [{ title, rows }], headlines: headlines.flat(), chart: rows };
}

export async function drawSideBySide(run: Run, level: BenchLevel, { isFullOnly = false } = {}): Promise<FrameRow[]> {
  const { seed, resolution, compare } = run.settings;
  const browser = await run.browser();
  const poses = await level.use((opened) => {
    if (boxVolume(alignBox(opened.bounds)) > MAX_SECTIONS * SECTION_SIZE ** 3)
      throw new Unavailable(`${level.name} spans more than ${MAX_SECTIONS} sections, too many to draw without culling`);
    return views(opened, run.settings.views, seed);
  });
  const otherPack = compare && !isFullOnly && (await level.bakeWith(compare));
  const other = otherPack ? { script: browser.otherScript, pack: browser.urlOf(otherPack) } : undefined;
  const task = { pack: browser.urlOf(level.pack), poses, resolution, other, isFullOnly };
  const drawn = await browser.withPage((call) => call('sideBySide', task));
  return drawn.map(({ method, frames }) => {
    const all = (figure: keyof Frame): number[] => frames.map((frame) => frame[figure]);
    return {
      level: level.name,
      method,
      triangles: mean(all('triangles')),
      'draw calls': mean(all('drawCalls')),
      'culling ms': median(all('cullMs')),
      'main thread ms': median(all('mainMs')),
      'median ms': median(all('frameMs')),
      'p99 ms': percentile(all('frameMs'), 0.99),
    };
  });
}
