import { AXES, type Box } from '../voxels/box.js';
import type { Profile } from './profile.js';
import type { Quality } from './quality.js';

export interface Cut {
  axis: number;
  plane: number;
  /** Lower is better. */
  score: number;
}

/** When a box is cut. It weighs its faces, which cost when it is seen, plus some of the volume that it sees from. */
export interface CutRules {
  /** A heavier box is always cut. */
  weight: number;
  /** A box over this weight is cut if it is longer than `chords` mean chords: its ends then see different things. */
  longWeight: number;
  chords: number;
  /** A box over this weight is cut at a doorway, which is a plane that scores under `doorwayScore`. */
  doorwayWeight: number;
  doorwayScore: number;
}

const RULES: Record<Quality, CutRules> = {
  draft: { weight: 2400, longWeight: 600, chords: 3, doorwayWeight: 80, doorwayScore: 0.1 },
  normal: { weight: 500, longWeight: 90, chords: 1.8, doorwayWeight: 24, doorwayScore: 0.3 },
  fine: { weight: 300, longWeight: 16, chords: 1.5, doorwayWeight: 6, doorwayScore: 1.3 },
};

const WEIGHT_PER_VOXEL = 0.35;
/** Volume counts for at most this many times the faces, so that empty space is not cut up. */
const MAX_VOLUME_SHARE = 12;

export function cutRules(quality: Quality, coarseness: number): CutRules {
  const { weight, longWeight, doorwayWeight } = RULES[quality];
  return {
    ...RULES[quality],
    weight: weight * coarseness,
    longWeight: longWeight * coarseness,
    doorwayWeight: doorwayWeight * coarseness,
  };
}

/** Measures a box with a profile for each axis. */
export function weigh(box: Box, profiles: Profile[]): { faces: number; volume: number; weight: number } {
  let faces = 0;
  for (const profile of profiles) faces += profile.measure(box).faces;
  const { volume } = profiles[0];
  return { faces, volume, weight: faces + Math.min(WEIGHT_PER_VOXEL * volume, MAX_VOLUME_SHARE * faces) };
}

/** The best cut that leaves the authored boxes whole, if the box is worth cutting. Takes a profile for each axis. */
export function naturalCut(box: Box, profiles: Profile[], rules: CutRules, authored: Box[]): Cut | undefined {
  const { faces, volume, weight } = weigh(box, profiles);
  if (weight <= rules.doorwayWeight) return undefined;
  const best: Cut = { axis: 0, plane: 0, score: Infinity };
  for (const axis of AXES) improveCut(best, box, axis, profiles[axis], volume, authored);
  if (best.score === Infinity) return undefined;
  if (weight > rules.weight || best.score < rules.doorwayScore) return best;
  const length = Math.max(profiles[0].openLength, profiles[1].openLength, profiles[2].openLength);
  const meanChord = (4 * volume) / faces;
  return weight > rules.longWeight && length > rules.chords * meanChord ? best : undefined;
}

/** A side of an authored box: the one that slices the fewest others, then the nearest to the middle. */
export function authoredCut(box: Box, authored: Box[]): Cut | undefined {
  if (authored.length === 0) return undefined;
  let best: Cut | undefined;
  for (const axis of AXES)
    for (const plane of new Set(authored.flatMap(({ min, max }) => [min[axis], max[axis]]))) {
      if (plane <= box.min[axis] || plane >= box.max[axis]) continue;
      const offCentre = Math.abs((plane - box.min[axis]) / (box.max[axis] - box.min[axis]) - 0.5);
      const score = slicedCount(authored, axis, plane) + offCentre;
      if (!best || score < best.score) best = { axis, plane, score };
    }
  return best;
}

/**
 * Scores each plane by the open area that crosses it over the size of its smaller side: area / volume^(2/3), which
 * does not depend on the level's scale. It is kept cubed, since roots are not the same on every platform.
 */
function improveCut(best: Cut, box: Box, axis: number, profile: Profile, volume: number, authored: Box[]): void {
  let below = 0;
  for (let slab = 1; slab < profile.length; slab++) {
    below += profile.open[slab - 1];
    if (below === 0 || below === volume) continue;
    const area = profile.through[slab] + 1;
    const side = (2 * below * (volume - below)) / volume;
    const score = (area * area * area) / (side * side);
    const plane = box.min[axis] + slab;
    if (score >= best.score || slicedCount(authored, axis, plane) > 0) continue;
    best.axis = axis;
    best.plane = plane;
    best.score = score;
  }
}

function slicedCount(boxes: Box[], axis: number, plane: number): number {
  let count = 0;
  for (const { min, max } of boxes) if (min[axis] < plane && plane < max[axis]) count++;
  return count;
}
