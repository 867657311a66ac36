import type { Furnisher, Piece } from '../furnisher.js';
import { ironBed, washstand } from '../furniture/beds.js';
import {
  commode,
  dresser,
  larderShelves,
  linenShelves,
  longcaseClock,
  trunk,
  wardrobe,
  wineRack,
} from '../furniture/cabinets.js';
import { candleStand, lantern, sconce } from '../furniture/lamps.js';
import { altar, armour, bust, flowerStand, shields, urn } from '../furniture/ornaments.js';
import { landscapes, rug } from '../furniture/pictures.js';
import { fern } from '../furniture/plants.js';
import { bench, kitchenChair, stool } from '../furniture/seats.js';
import { barrel, cask, crates, pans, range, sacks, tastingBarrel } from '../furniture/stores.js';
import { consoleTable, kitchenTable, lampTable, workbench } from '../furniture/tables.js';
import { PICTURES, roundTable, seatsAlong } from './groups.js';

const CASKS = [-1.8, -0.6, 0.6, 1.8].map((right): Piece => [cask, right, -0.7]);

function lightPlainly(f: Furnisher): void {
  f.hang(lantern);
  f.against(sconce, 3 * f.room.middles.length);
}

export function kitchen(f: Furnisher): void {
  const [stove] = f.feature([[range], [pans, -1.8], [pans, 1.8]]);
  const steam = { color: '#ffffff', count: 30, size: 0.35, lifetime: 2.5, motion: 'rise' };
  f.house.lists.entities.push({
    type: 'particles',
    position: f.house.pointOf(stove, [0, 1.5, 0.4]),
    size: [1.4, 2, 1.4],
    data: steam,
  });
  for (const middle of f.room.middles) f.centre([[kitchenTable], ...seatsAlong(kitchenChair, 2, 0.65)], middle);
  f.against(dresser, 3);
  f.against(larderShelves, 3);
  f.against([barrel, sacks], 4);
  f.against(pans, 2);
  lightPlainly(f);
}

export function pantry(f: Furnisher): void {
  f.centre([[kitchenTable], [stool, 0.3, 0.75]]);
  f.against([...larderShelves, dresser], 6);
  f.against([sacks, barrel], 3);
  f.against(pans);
  lightPlainly(f);
}

export function wineCellar(f: Furnisher): void {
  f.room.middles.forEach((middle, index) =>
    f.centre(index === 2 ? CASKS : roundTable(tastingBarrel, stool, 3), middle),
  );
  f.against(cask, 2 * f.room.middles.length - 1);
  f.against(sconce, 2 * f.room.middles.length);
  f.every(3.85, wineRack);
  f.against(barrel, 2);
  f.hang(lantern);
}

export function brewery(f: Furnisher): void {
  f.centre(tastingBarrel);
  f.against(cask, 5);
  f.against([barrel, sacks], 4);
  lightPlainly(f);
}

export function storeroom(f: Furnisher): void {
  f.centre([[crates], [barrel, 1.2, 0.1], [trunk, 0, 0.4]]);
  f.against([crates, barrel, sacks, trunk, wardrobe, urn, longcaseClock, armour, ...larderShelves], 11);
  lightPlainly(f);
}

export function workshop(f: Furnisher): void {
  f.feature([[workbench], [stool, 0.2, 0.8]]);
  f.centre([[crates], [kitchenChair, 1.3, 0, 30]]);
  f.against([workbench, longcaseClock, barrel, ...larderShelves], 7);
  lightPlainly(f);
}

export function servantsRoom(f: Furnisher): void {
  const { fabric } = f.room;
  f.feature([
    [ironBed[fabric], -1],
    [lampTable, 0, -0.7],
    [ironBed[fabric], 1],
    [trunk, -1, 1.1],
    [rug[fabric], 0, 1, 0, 0.9],
  ]);
  f.against(wardrobe);
  f.against(washstand);
  f.against(commode);
  f.against(kitchenChair, 3);
  f.corners(fern, 1);
  f.against(landscapes, 2);
  lightPlainly(f);
}

export function crypt(f: Furnisher): void {
  f.feature(altar);
  f.every(10, candleStand);
  f.every(5, [bust, urn, armour]);
  f.against(shields, 4);
  f.hang(lantern);
}

export function linenRoom(f: Furnisher): void {
  f.against(f.room.floor < 0 ? larderShelves : linenShelves, 4);
  f.against(trunk);
  f.hang(lantern);
}

export function staircase(f: Furnisher): void {
  f.corners(f.room.floor < 0 ? barrel : flowerStand, 2);
  f.against(f.room.floor < 0 ? crates : f.room.pick([armour, longcaseClock, bust]));
  f.against(f.room.floor < 0 ? shields : PICTURES, 2);
  lightPlainly(f);
}

export function corridor(f: Furnisher): void {
  const { room, house } = f;
  f.hang(lantern);
  f.every(11, sconce);
  if (room.floor < 0) return f.every(27, barrel);
  const yaw = room.letter === '-' ? 0 : 90;
  for (const position of room.middles)
    house.place({ model: rug[room.floor % 2 ? 'blue' : 'red'], position, yaw, scale: [1, 1, 0.7] });
  f.every(7.3, PICTURES);
  f.every(36, [consoleTable, bench[room.fabric], urn]);
}
