import type { FINISHES } from './finishes.js';
import type { Furnisher } from './furnisher.js';
import type { Room } from './room.js';
import * as family from './rooms/family-rooms.js';
import * as service from './rooms/service-rooms.js';
import * as state from './rooms/state-rooms.js';
import type { Side } from './wall.js';

export interface RoomKind {
  name: string;
  /** Below ground, every room is finished as a cellar. */
  finish: keyof typeof FINISHES;
  furnish: (f: Furnisher) => void;
  /** Its way in from a corridor: by default, an open doorway off to one side. */
  entrance?: 'door' | 'middle' | 'none';
  /** More doorways, each in the middle of its wall. */
  exits?: Side[];
  stainedGlass?: boolean;
}

const corridor: RoomKind = { name: 'corridor', finish: 'corridor', furnish: service.corridor };
const wineCellar: RoomKind = { name: 'wine cellar', finish: 'cellar', furnish: service.wineCellar };
const billiardRoom: RoomKind = { name: 'billiard room', finish: 'panelled', furnish: state.billiardRoom };
const armoury: RoomKind = { name: 'armoury', finish: 'stone', furnish: state.armoury };

/** By their letters in the plan. */
const KINDS: Record<string, RoomKind> = {
  '-': corridor,
  '|': corridor,
  A: armoury,
  B: { name: 'ballroom', finish: 'stately', furnish: state.ballroom },
  C: { name: 'chapel', finish: 'stone', furnish: state.chapel, stainedGlass: true },
  D: { name: 'dining room', finish: 'stately', furnish: state.diningRoom },
  G: { name: 'gallery', finish: 'stately', furnish: state.gallery },
  H: { name: 'entrance hall', finish: 'marble', furnish: state.hall, entrance: 'none', exits: ['south'] },
  I: billiardRoom,
  K: { name: 'kitchen', finish: 'kitchen', furnish: service.kitchen },
  L: { name: 'library', finish: 'panelled', furnish: state.library },
  M: { name: 'music room', finish: 'stately', furnish: state.musicRoom },
  O: { name: 'conservatory', finish: 'glasshouse', furnish: state.conservatory, exits: ['south'] },
  Q: { name: 'crypt', finish: 'cellar', furnish: service.crypt },
  W: wineCellar,
  a: armoury,
  b: { name: 'bedroom', finish: 'papered', furnish: family.bedroom },
  c: { name: 'brewery', finish: 'cellar', furnish: service.brewery },
  d: { name: 'dressing room', finish: 'papered', furnish: family.dressingRoom, entrance: 'door' },
  e: { name: 'morning room', finish: 'papered', furnish: family.morningRoom },
  f: { name: 'studio', finish: 'humble', furnish: family.studio },
  g: {
    name: 'garden room',
    finish: 'marble',
    furnish: family.gardenRoom,
    entrance: 'middle',
    exits: ['north', 'south'],
  },
  i: billiardRoom,
  l: { name: 'reading room', finish: 'panelled', furnish: family.readingRoom },
  m: { name: 'practice room', finish: 'papered', furnish: family.practiceRoom },
  n: { name: 'linen room', finish: 'humble', furnish: service.linenRoom, entrance: 'door' },
  o: { name: 'storeroom', finish: 'humble', furnish: service.storeroom, entrance: 'door' },
  p: { name: 'parlour', finish: 'stately', furnish: family.parlour },
  r: { name: 'pantry', finish: 'kitchen', furnish: service.pantry },
  s: { name: 'staircase', finish: 'humble', furnish: service.staircase, entrance: 'middle' },
  t: { name: 'bathroom', finish: 'tiled', furnish: family.bathroom, entrance: 'door' },
  u: { name: 'nursery', finish: 'papered', furnish: family.nursery },
  v: { name: "servants' room", finish: 'humble', furnish: service.servantsRoom },
  w: wineCellar,
  x: { name: 'workshop', finish: 'humble', furnish: service.workshop },
  y: { name: 'study', finish: 'panelled', furnish: family.study },
  z: { name: 'observatory', finish: 'stone', furnish: family.observatory },
};

export const kindOf = (room: Room): RoomKind => KINDS[room.letter];
