import { expect, test } from 'vitest';
import { FramePacer } from '../../../src/three/furnish/frame-pacer.js';
import { seededRandom } from '../../../src/voxels/random.js';

/** The lengths of the frames drawn from these animation frames. */
function pace(times: number[], cap: number, smoothing: number) {
  const pacer = new FramePacer();
  return times.flatMap((time) => (pacer.isDue(time, cap) ? pacer.take(time, cap, smoothing) : []));
}

test.each([
  [60, 0, 60],
  [60, 60, 60],
  [60, 30, 30],
  [60, 45, 45],
  [144, 60, 60],
  [60, 120, 60],
])('a %i Hz display under a cap of %i draws %i frames a second', (display, cap, rate) => {
  const jitter = seededRandom(1);
  const frames = pace(
    Array.from({ length: 10 * display }, (_, frame) => (1000 * frame) / display + jitter()),
    cap,
    1,
  );
  expect(Math.abs(frames.length - 10 * rate)).toBeLessThanOrEqual(1);
  expect(frames.reduce((sum, seconds) => sum + seconds)).toBeCloseTo(10, 1);
});

test('smoothing spreads a slow frame and loses no time', () => {
  expect(pace([0, 10, 20, 70, 80, 90, 100], 0, 2)).toEqual([0, 0.01, 0.01, 0.03, 0.03, 0.01, 0.01]);
});

test('a stall is one short frame, and is not made up with a burst', () => {
  expect(pace([0, 5000, 5010, 5020, 5030, 5040], 25, 1)).toEqual([0, 0.1, 0.04]);
});
