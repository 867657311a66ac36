import { expect, test } from 'vitest';
import { drawChart } from '../../../tools/bench/chart.js';
import { Unavailable, optional } from '../../../tools/bench/optional.js';
import { formatTable, ratios } from '../../../tools/bench/report.js';
import { median, percentile } from '../../../tools/bench/statistics.js';
import { frameCosts } from '../../../tools/bench/trace.js';

test('percentiles are values that were measured', () => {
  const values = Array.from({ length: 200 }, (_, at) => 200 - at);
  expect([median(values), percentile(values, 0.99), median([3, 1, 2]), percentile([5], 0.99)]).toEqual([
    100, 198, 2, 5,
  ]);
});

test('a headline is the geometric mean of the ratios on each level, with their range', () => {
  const times = { 'a|b': [8, 1], open: [1, 2], vast: [54_000, 4] };
  const rows = Object.entries(times).flatMap(([level, [old, ours]]) => [
    { level, method: 'old', ms: old },
    { level, method: 'ours', ms: ours },
  ]);
  expect(ratios('speed', rows, 'ms', 'absent', 'ours')).toEqual([]);
  expect(formatTable({ title: 'Means', rows: ratios('a|b', rows, 'ms', 'old', 'ours') })).toBe(`Means

| figure | mean | lowest | lowest on | highest | highest on |
| ------ | ---: | -----: | --------- | ------: | ---------- |
| a\\|b   | 37.8 |    0.5 | open      |  13,500 | vast       |
`);
});

test('bars are to scale, and the name of a level stays text', () => {
  const row = { level: '<b>&', triangles: 1, 'draw calls': 1, 'culling ms': 1, 'p99 ms': 1 };
  const svg = drawChart(
    [
      { ...row, method: 'frustum', 'median ms': 40 },
      { ...row, method: 'full', 'median ms': 10 },
    ],
    '',
  );
  const [long, short] = [...svg.matchAll(/<rect x.*? width="(.*?)"/g)].map(([, width]) => Number(width));
  expect(long / short).toBeCloseTo(4);
  expect(svg).toContain('>&#60;b&#62;&#38;<');
});

test("a frame is charged its own task and those after it, once, and on the page's thread alone", () => {
  const task = (ts: number, dur: number, tdur: number, tid = 1) => ({ name: 'RunTask', pid: 1, tid, ts, dur, tdur });
  const mark = (ts: number, message = 'frame') => ({
    name: 'TimeStamp',
    pid: 1,
    tid: 1,
    ts,
    tts: ts / 2,
    args: { data: { message } },
  });
  const [before, nested, onWorker] = [task(0, 900, 900), task(5100, 500, 500), task(6000, 7000, 7000, 2)];
  const first = [task(1000, 400, 250), mark(1010), mark(1210, 'culled'), task(5000, 3000, 2000), nested, onWorker];
  const second = [task(17_000, 500, 500), mark(17_010), mark(17_410, 'culled')];
  expect(frameCosts([...second, before, ...first, task(34_000, 9, 9), mark(34_001)])).toEqual([
    { all: 2.25, culling: 0.1 },
    { all: 0.5, culling: 0.2 },
  ]);
});

test('only the absence of the package itself is taken for that', async () => {
  const missing = (name: string) =>
    Promise.reject(Object.assign(new Error(`Cannot find package '${name}'`), { code: 'ERR_MODULE_NOT_FOUND' }));
  await expect(optional('three', missing('three'))).rejects.toThrow('run "npm install --save-dev three"');
  await expect(optional('three', missing('other'))).rejects.not.toBeInstanceOf(Unavailable);
});
