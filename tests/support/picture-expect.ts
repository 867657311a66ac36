import { expect } from 'vitest';
import type { PassKind, Tally } from './picture.js';

/** No pixel differs, no leaf was missing, there was something to see, and at most `share` of the triangles was drawn. */
export function expectPixelExact(tally: Tally, share = 1) {
  expect(tally).toMatchObject({ differingPixels: 0, framesWithHoles: 0 });
  expect(tally.frames).toBeGreaterThan(0);
  expect(tally.delayedMeshJobs).toBeGreaterThan(0);
  expect(tally.fewestColours).toBeGreaterThan(2);
  expect(tally.triangles).toBeLessThan(share * tally.referenceTriangles);
}

/** These kinds of pass were drawn, and each took at most `share` of the triangles that frustum culling would. */
export function expectOccluded({ passes }: Tally, kinds: PassKind[], share: number) {
  expect(Object.keys(passes).toSorted()).toEqual(kinds.toSorted());
  for (const [kind, { tested, baseline }] of Object.entries(passes))
    expect(tested / baseline, `share of the frustum's triangles in ${kind} passes`).toBeLessThan(share);
}
