import type { Model } from '../../modelling/model.js';
import type { Furnisher, Piece } from '../furnisher.js';
import { HEARTH, chandelier, fireplace, sconce } from '../furniture/lamps.js';
import { landscapes, portraits, rug } from '../furniture/pictures.js';
import { armchair, chair, sofa } from '../furniture/seats.js';
import { lampTable, lowTable } from '../furniture/tables.js';

export const PICTURES = [...landscapes, ...portraits];

/** The hall, the library and the dining room. */
const FIRELIT_ROOMS = 'HLD';

/** A lit fire under a picture, with `around` in front of it. */
export function lightFire(f: Furnisher, around: Piece[] = []): void {
  const [hearth] = f.feature([[fireplace], [f.deal(landscapes)], ...around]);
  const { entities, lights } = f.house.lists;
  const sparks = { color: '#ffb347', count: 24, size: 0.16, lifetime: 1.1, motion: 'rise' };
  const at = (up: number, out: number): [number, number, number] => f.house.pointOf(hearth, [0, up, out]);
  entities.push({
    type: 'particles',
    position: at(HEARTH.height + 0.2, HEARTH.depth),
    size: [1.2, 2, 1.2],
    data: sparks,
  });
  // Each real light, up to the size of the pool, costs every pixel of every frame.
  if (FIRELIT_ROOMS.includes(f.room.letter))
    lights.push({ position: at(HEARTH.height, 0.9), color: '#ff9a48', intensity: 12, range: 14 });
}

export const fireside = ({ room }: Furnisher): Piece[] => [
  [armchair[room.fabric], -1.05, 1.7, 125],
  [armchair[room.fabric], 1.05, 1.7, -125],
  [rug[room.fabric], 0, 2.1],
];

export const sittingGroup = ({ room }: Furnisher): Piece[] => [
  [sofa[room.fabric], 0, 3.3, 180],
  [armchair[room.fabric], -1.4, 1.9, 90],
  [armchair[room.fabric], 1.4, 1.9, -90],
  [lowTable, 0, 2.1],
  [lampTable, 1.4, 3.3],
  [rug[room.fabric], 0, 2.4, 0, 1.3],
];

/** Seats that face a table in the middle. */
export const roundTable = (table: Model, seat: Model, count = 4): Piece[] => [
  [table],
  ...Array.from({ length: count }, (_, index): Piece => {
    const angle = (2 * Math.PI * (index + 0.5)) / count;
    return [seat, 0.8 * Math.sin(angle), 0.8 * Math.cos(angle), (180 * angle) / Math.PI + 180];
  }),
];

/** `count` seats on each long side of a table. */
export const seatsAlong = (seat: Model, count: number, out: number): Piece[] =>
  Array.from({ length: count }, (_, index) => 0.7 * (index - (count - 1) / 2)).flatMap((right): Piece[] => [
    [seat, right, -out],
    [seat, right, out, 180],
  ]);

/** What every fine room gets last: a chandelier, spare chairs, wall lamps and pictures. */
export function dress(f: Furnisher, pictures = 4): void {
  const cells = f.room.middles.length;
  f.hang(chandelier, f.room.height > 10 ? 2.2 : 1);
  f.against(chair[f.room.fabric], 2 * cells);
  f.against(PICTURES, pictures * cells);
  f.against(sconce, 4 * cells);
}
