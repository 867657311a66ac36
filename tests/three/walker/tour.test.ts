import { expect, test } from 'vitest';
import type { TourStop } from '../../../src/pack/content.js';
import { tourPath } from '../../../src/three/walker/tour.js';

const stops: TourStop[] = [
  { position: [0, 2, 0], lookAt: [9, 2, 0], caption: 'Hall' },
  { position: [8, 2, 0], lookAt: [9, 2, 0] },
  { position: [8, 2, 0], lookAt: [9, 2, 0] },
  { position: [8, 2, 0], lookAt: [8, 2, 5], caption: 'Kitchen' },
];

test('goes in straight lines, takes time to turn on the spot, and keeps a caption until the next', () => {
  const path = tourPath(stops, 4);
  expect(path.duration).toBeCloseTo(2 + Math.PI / 2);
  expect(path.at(-1)).toEqual(path.at(0));
  expect(path.at(1)).toMatchObject({ position: [4, 2, 0], caption: 'Hall' });
  expect(path.at(2 + Math.PI / 4).lookAt[2]).toBeCloseTo(Math.SQRT1_2);
  expect(path.at(2.5).caption).toBe('Hall');
  expect(path.at(99)).toMatchObject({ position: [8, 2, 0], lookAt: [8, 2, 1], caption: 'Kitchen' });
});

test('turns the short way round', () => {
  const path = tourPath(
    [-0.1, 0.1].map((x) => ({ position: [0, 0, 0], lookAt: [x, 0, -1] })),
    1,
  );
  expect(path.at(path.duration / 2).lookAt[2]).toBeCloseTo(-1);
});
