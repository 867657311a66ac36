import { SECTION_SIZE } from './sections.js';

/** Bit `a` of an octant is set where its rays run towards minus on axis `a`. */
export const OCTANTS = 8;

/** A ray comes into a section along axis 0, 1 or 2, or starts in it. */
export const FROM_INSIDE = 3;
export const ENTRIES = 4;

const LAST = SECTION_SIZE - 1;
const ROWS = SECTION_SIZE ** 2;
const FULL_ROW = 2 ** SECTION_SIZE - 1;

/** Each row of voxels along x has a bit for each open voxel. The second half holds the same rows mirrored in x. */
const open = new Uint16Array(2 * ROWS);
const reached = new Uint16Array(ROWS);

/**
 * Writes, for each octant and entry, a bit for each axis along which a ray may leave the section. A ray never turns
 * back, so only steps in its octant's three directions count. `opaque` has a byte a voxel, x fastest.
 */
export function connectSection(opaque: Uint8Array, exits: Uint8Array): void {
  for (let row = 0; row < ROWS; row++) {
    let bits = 0;
    let mirrored = 0;
    for (let x = 0; x < SECTION_SIZE; x++) {
      const isOpen = Number(opaque[SECTION_SIZE * row + x] === 0);
      bits |= isOpen << x;
      mirrored |= isOpen << (LAST - x);
    }
    open[row] = bits;
    open[ROWS + row] = mirrored;
  }
  for (let octant = 0; octant < OCTANTS; octant++)
    for (let entry = 0; entry < ENTRIES; entry++) exits[ENTRIES * octant + entry] = flood(octant, entry);
}

/** Flood-fills from one entry. The section is mirrored so that every step goes towards plus, so one pass is enough. */
function flood(octant: number, entry: number): number {
  const mirror = (octant & 1 ? ROWS : 0) | (octant & 2 ? LAST : 0) | (octant & 4 ? LAST << 4 : 0);
  let exits = 0;
  for (let row = 0; row < ROWS; row++) {
    const [y, z] = [row & LAST, row >> 4];
    const free = open[row ^ mirror];
    const whole = entry === FROM_INSIDE || (entry === 1 && y === 0) || (entry === 2 && z === 0);
    const behind = (y > 0 ? reached[row - 1] : 0) | (z > 0 ? reached[row - SECTION_SIZE] : 0);
    const seeds = free & (behind | (whole ? FULL_ROW : Number(entry === 0)));
    // The carry of the sum runs from each seed to the end of its open stretch.
    reached[row] = (((seeds + free) ^ free) | seeds) & free;
    if (seeds !== 0) exits |= (reached[row] >> LAST) | (y === LAST ? 2 : 0) | (z === LAST ? 4 : 0);
  }
  return exits;
}
