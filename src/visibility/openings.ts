import { bitLength, lowestBit, rangeBits } from '../voxels/bits.js';
import { type Box, growBox, intersectBox, isEmptyBox, splitBox, vec3 } from '../voxels/box.js';
import { type Orientation, U, V, W } from '../voxels/orientation.js';

/** A place where lines can leave a leaf. */
export interface Opening {
  /** The side of the leaf that it is on. */
  side: number;
  /** A flat box on that side. */
  face: Box;
  /** The layer of the leaf's voxels behind it. */
  voxels: Box;
}

export const OPENINGS = { gap: 1 };

/**
 * Boxes around the places where an open voxel of the leaf shares a face with an open voxel beyond it.
 * An outside leaf has only those that lead into the level.
 */
export function findOpenings(orientations: Orientation[], leafBox: Box, outside: boolean): Opening[] {
  const { inner } = orientations[0].grid;
  const box = intersectBox(leafBox, growBox(inner, 1));
  const openings: Opening[] = [];
  const rect = new Int32Array(6);
  const found = new Int32Array(6);
  for (let side = 0; side < 6; side++) {
    const axis = side >> 1;
    const plane = side & 1 ? box.max[axis] : box.min[axis];
    const layer = (of: Box, from: number): Box => splitBox(splitBox(of, axis, from)[1], axis, from + 1)[0];
    const beyond = layer(box, side & 1 ? plane : plane - 1);
    const doorway = outside ? intersectBox(beyond, inner) : beyond;
    if (isEmptyBox(doorway)) continue;
    const orientation = orientations[8 * axis];
    orientation.fromBox(layer(doorway, plane), rect);
    splitAtGaps(orientation, rect, (part) => {
      orientation.toLevel(part, found, 0);
      const above = { min: vec3((own) => found[own]), max: vec3((own) => found[own + 3]) };
      openings.push({
        side,
        face: splitBox(above, axis, plane)[0],
        voxels: layer(above, side & 1 ? plane - 1 : plane),
      });
    });
  }
  return openings;
}

/** Covers the voxels of a slab that are open, and open in the slab before, with boxes that have no empty row or column. */
function splitAtGaps(orientation: Orientation, rect: Int32Array, emit: (part: Int32Array) => void): void {
  const firstWord = rect[U] >> 5;
  const columns: number[] = [];
  const rows: number[] = [];
  for (let word = firstWord; word << 5 < rect[U + 3]; word++) columns.push(0);
  for (let v = rect[V]; v < rect[V + 3]; v++) {
    let any = 0;
    for (let index = 0; index < columns.length; index++) {
      const word = firstWord + index;
      const open = orientation.openWord(word, v, rect[W]) & orientation.openWord(word, v, rect[W] - 1);
      const through = open & rangeBits(rect[U], rect[U + 3], word);
      columns[index] |= through;
      any |= through;
    }
    if (any !== 0) addToRuns(rows, v, v + 1);
  }
  const spans: number[] = [];
  columns.forEach((bits, index) => {
    for (let rest = bits; rest !== 0;) {
      const run = rest & ~(rest + (rest & -rest));
      addToRuns(spans, ((firstWord + index) << 5) + lowestBit(run), ((firstWord + index) << 5) + bitLength(run));
      rest ^= run;
    }
  });
  const whole = spans.length === 2 && rows.length === 2;
  for (let span = 0; span < spans.length; span += 2)
    for (let row = 0; row < rows.length; row += 2) {
      const part = Int32Array.of(spans[span], rows[row], rect[W], spans[span + 1], rows[row + 1], rect[W + 3]);
      if (whole) emit(part);
      else splitAtGaps(orientation, part, emit);
    }
}

function addToRuns(runs: number[], from: number, to: number): void {
  if (runs.length > 0 && from - runs[runs.length - 1] < OPENINGS.gap) runs[runs.length - 1] = to;
  else runs.push(from, to);
}
