import { expect } from 'vitest';
import type { Tally } from './picture.js';

/** No pixel differs, no leaf was missing, there was something to see, and at most `share` of the triangles was drawn. */
export function expectPixelExact(tally: Tally, share = 1) {
  expect(tally).toMatchObject({ differingPixels: 0, framesWithHoles: 0 });
  expect(tally.frames).toBeGreaterThan(0);
  expect(tally.fewestColours).toBeGreaterThan(2);
  expect(tally.triangles).toBeLessThan(share * tally.referenceTriangles);
}
