import { seededRandom } from 'voxleaf';
import { blend, darken } from '../modelling/surface.js';
import type { Fabric } from './furniture/colors.js';
import type { Joinery } from './furniture/trim.js';
import type { Room } from './room.js';

type Pattern = (x: number, y: number, z: number) => number;

/** How a room's voxels are coloured, and what joinery it has. */
export interface Finish {
  floor: Pattern;
  wall: Pattern;
  ceiling: number;
  beams?: number;
  /** Its wainscot, cornice and curtains. A room with none is bare. */
  joinery?: Joinery;
}

const CHANCES = Array.from({ length: 1024 }, seededRandom(1));

/** A fixed random number for each pair of whole numbers. */
export const chance = (a: number, b: number): number => CHANCES[(a * 37 + b * b * 11 + a * b * 5 + b * 101) & 1023];

/** Three tones of a colour, to choose between by a number from 0 to 1. */
export function tones(color: number, depth: number): (share: number) => number {
  const shades = [0, 1, 2].map((step) => darken(color, (step * depth) / 2));
  return (share) => shades[Math.floor(3 * share)];
}

export function planks(color: number): Pattern {
  const tone = tones(color, 0.3);
  return (x, _, z) => tone(chance(z, Math.floor(x / 7 + chance(z, 0))));
}

function parquet(color: number): Pattern {
  const tone = tones(color, 0.36);
  return (x, _, z) => tone((((x >> 1) + (z >> 1)) & 1 ? (x & 1) + 1 : z & 1) / 3);
}

const chequer =
  (light: number, dark: number, shift: number): Pattern =>
  (x, _, z) =>
    ((x >> shift) + (z >> shift)) & 1 ? dark : light;

export function flagstones(color: number): Pattern {
  const tone = tones(color, 0.3);
  return (x, _, z) => tone(chance(z >> 1, Math.floor((x + (z & 2)) / 3)));
}

export function masonry(color: number, depth = 0.28): Pattern {
  const tone = tones(color, depth);
  return (x, y, z) => tone(chance(y, (x + z + y) >> 1));
}

function stripes(color: number): Pattern {
  const pale = blend(color, 0xffffff, 0.07);
  return (x, _, z) => ((x + z) & 1 ? pale : color);
}

const plain = (color: number) => (): number => color;

const PLASTER = 0xfff4de;
const TIMBER = 0x5f4029;
const PALE_PAPERS: Record<Fabric, number[]> = {
  red: [0xe3b9a8, 0xe9d9b4],
  green: [0xb3c9a5, 0xe6cfc0],
  blue: [0xa9c3dc, 0xeadb9f],
  gold: [0x8fbcb6, 0xb4b9d8],
  plum: [0xcdb5d2, 0xc3d2b8],
};
const RICH_PAPERS: Record<Fabric, number> = {
  red: 0x4f7a62,
  green: 0xa8484a,
  blue: 0xd0a458,
  gold: 0x48699a,
  plum: 0x4c8388,
};

export const FINISHES = {
  papered: (room) => ({
    floor: planks(room.pick([0xb88a58, 0x96653c])),
    wall: stripes(room.pick(PALE_PAPERS[room.fabric])),
    ceiling: PLASTER,
    joinery: 'white',
  }),
  stately: (room) => ({
    floor: parquet(0xc09058),
    wall: stripes(RICH_PAPERS[room.fabric]),
    ceiling: PLASTER,
    joinery: 'white',
  }),
  panelled: (room) => ({
    floor: parquet(0x9c6c40),
    wall: plain(RICH_PAPERS[room.fabric]),
    ceiling: 0xe6d8b8,
    beams: TIMBER,
    joinery: 'walnut',
  }),
  marble: () => ({
    floor: chequer(0xece6da, 0x4a4f58, 1),
    wall: plain(0xe6b27c),
    ceiling: 0xa9c3dc,
    beams: PLASTER,
    joinery: 'white',
  }),
  corridor: (room) => ({
    floor: planks(0x96653c),
    wall: stripes([0xe9d9b4, 0xb3c9a5, 0xa9c3dc, 0xe6cfc0][room.floor % 4]),
    ceiling: PLASTER,
    joinery: 'white',
  }),
  tiled: (room) => {
    const tile = room.pick([0x6fa3ad, 0x7f9ac4, 0x86ad8a]);
    return {
      floor: chequer(0xece6da, tile, 0),
      wall: (_, y) => (y - room.box.min[1] < 4 ? tile : PLASTER),
      ceiling: PLASTER,
    };
  },
  glasshouse: () => ({ floor: chequer(0xe6dcc6, 0xc07a50, 0), wall: masonry(0xb4664a), ceiling: PLASTER }),
  kitchen: () => ({ floor: flagstones(0xc07a50), wall: masonry(PLASTER, 0.1), ceiling: PLASTER, beams: TIMBER }),
  humble: (room) => ({
    floor: planks(0xb88a58),
    wall: plain(room.pick(PALE_PAPERS[room.fabric])),
    ceiling: PLASTER,
    beams: TIMBER,
  }),
  stone: () => ({ floor: flagstones(0xa9a294), wall: masonry(0xd2c6ac, 0.2), ceiling: 0x34508a, beams: TIMBER }),
  cellar: (room) => ({
    floor: flagstones(0x9a8e7a),
    wall: masonry(room.pick([0xb4704e, 0xb39c78])),
    ceiling: 0x9a8e7a,
    beams: TIMBER,
  }),
} satisfies Record<string, (room: Room) => Finish>;
