import type { Furnisher, Piece } from '../furnisher.js';
import { dresser, longcaseClock, tallBookcases } from '../furniture/cabinets.js';
import { cello, harp, organ, piano } from '../furniture/instruments.js';
import { candleStand, chandelier, floorLamp, lantern, sconce } from '../furniture/lamps.js';
import { altar, armour, bust, flowerStand, globe, sculptures, shields, urn } from '../furniture/ornaments.js';
import { banner, portraits, roseWindow, rug } from '../furniture/pictures.js';
import { fern, orangeTree, palm } from '../furniture/plants.js';
import { armchair, bench, chair, gardenBench, kitchenChair, pew, sofa } from '../furniture/seats.js';
import { billiardTable, consoleTable, desk, diningTable, lampTable, teaTable } from '../furniture/tables.js';
import { STOREY } from '../plan.js';
import { PICTURES, dress, fireside, lightFire, roundTable, seatsAlong, sittingGroup } from './groups.js';

export function hall(f: Furnisher): void {
  const { room, house } = f;
  house.place({ model: rug.red, position: room.point(0.5, 0, 0.58), yaw: 90, scale: 2 });
  house.place({ model: chandelier, position: room.point(0.5, room.height, 0.56), scale: 3 });
  for (const side of [-1, 1]) {
    house.place({ model: chandelier, position: room.point(0.5 + 0.36 * side, room.height, 0.62), scale: 2 });
    f.centre(flowerStand, room.point(0.5 + 0.125 * side, 0, 0.6));
    for (const x of [0.06, 0.3])
      house.place({ model: lantern, position: room.point(0.5 + x * side, STOREY - 2, 0.15) });
  }
  lightFire(f, sittingGroup(f));
  f.feature([[longcaseClock], [sofa[room.fabric], -1.6, 0.4], [sofa[room.fabric], 1.6, 0.4]]);
  f.corners(palm);
  f.every(9, armour);
  f.every(7, PICTURES, STOREY - 3, 1.5);
  f.every(3, sconce, STOREY);
  f.against(consoleTable, 2);
  f.against(PICTURES, 8);
  f.against(sconce, 10);
}

export function library(f: Furnisher): void {
  const { room } = f;
  lightFire(f, sittingGroup(f));
  f.every(3.85, tallBookcases);
  f.centre(roundTable(teaTable, chair[room.fabric], 3), room.point(0.3, 0, 0.45));
  f.centre([[desk], [chair[room.fabric], 0, 0.6, 180], [globe, 1.5, 0], [rug[room.fabric]]], room.point(0.62, 0, 0.4));
  f.centre(
    [[lampTable], [armchair[room.fabric], -0.85, 0, 15], [armchair[room.fabric], 0.85, 0, -15]],
    room.point(0.85, 0, 0.4),
  );
  f.against(floorLamp, 5);
  f.every(8, portraits, STOREY - 4, 1.5);
  f.hang(chandelier, 2.2);
}

export function diningRoom(f: Furnisher): void {
  const { fabric } = f.room;
  const tables = [-2.1, 0, 2.1].map((right): Piece => [diningTable, right]);
  const ends = [-1, 1].map((end): Piece => [chair[fabric], 3.4 * end, 0, -90 * end]);
  lightFire(f);
  f.centre([...tables, ...ends, ...seatsAlong(chair[fabric], 9, 0.72), [rug[fabric], 0, 0, 0, [2.8, 1, 1.7]]]);
  f.corners(palm, 2);
  f.against(dresser, 2);
  f.against(consoleTable, 2);
  dress(f, 3);
}

export function musicRoom(f: Furnisher): void {
  const { room } = f;
  const audience = [1.4, 2.4].flatMap((right) =>
    [-0.8, 0, 0.8].map((front): Piece => [chair[room.fabric], right, front, -90]),
  );
  lightFire(f);
  f.centre([
    [piano, -1.6, -0.3, -60],
    [harp, -0.4, 1.1, 70],
    [cello, -0.2, -1.2, 80],
    [rug[room.fabric], -1, 0, 0, 1.5],
    ...audience,
  ]);
  f.corners(candleStand);
  f.against(sofa[room.fabric]);
  f.against(bust, 2);
  dress(f, 3);
}

export function billiardRoom(f: Furnisher): void {
  if (f.room.middles.length > 1) lightFire(f, fireside(f));
  f.centre([[billiardTable], [rug[f.room.fabric], 0, 0, 0, 1.3]]);
  f.against(bench[f.room.fabric], 2);
  f.corners(floorLamp, 2);
  f.against(shields);
  dress(f, 3);
}

export function gallery(f: Furnisher): void {
  const { room } = f;
  room.middles.forEach((middle, index) =>
    f.centre(
      [
        [sculptures[index % 2]],
        [bench[room.fabric], 1.6, 0],
        [bench[room.fabric], -1.6, 0],
        [rug[room.fabric], 0, 0, 0, [1.9, 1, 1.1]],
      ],
      middle,
    ),
  );
  f.every(5.5, PICTURES);
  f.every(11, bust);
  f.corners(urn);
  f.every(2.75, sconce);
  f.hang(chandelier);
}

export function ballroom(f: Furnisher): void {
  const { room } = f;
  f.feature([[candleStand], [piano, -1, 1.9, -30], [harp, 1.3, 1.3], [cello, 2, 2]]);
  lightFire(f);
  f.corners(palm);
  f.against(sofa[room.fabric], 2);
  f.against(flowerStand, 4);
  f.every(7, PICTURES, STOREY - 3, 1.5);
  f.against(chair[room.fabric], 6);
  f.against(candleStand, 6);
  dress(f, 2);
}

export function chapel(f: Furnisher): void {
  const { house, room } = f;
  const put = (wall: 'north' | 'south', [model, right = 0, front = 0, yaw = 0]: Piece): void => {
    const face = room.walls[wall];
    const placement = {
      model,
      position: face.point(face.length / 2 + 3 * right, 0, 0.2 + 3 * front),
      yaw: face.yaw + yaw,
    };
    house.place(placement);
    room.taken.push(house.boundsOf(placement));
  };
  put('north', [altar]);
  put('north', [roseWindow]);
  put('south', [organ]);
  for (const right of [-1.55, 1.55]) {
    put('north', [candleStand, 1.6 * right, 1.2]);
    for (const front of [4, 5.3, 6.6, 7.9, 9.2, 13.2, 14.5, 15.8, 17.1]) put('north', [pew, right, front, 180]);
  }
  for (const z of [0.2, 0.35, 0.5, 0.65, 0.8])
    house.place({ model: rug.red, position: room.point(0.5, 0, z), yaw: 90, scale: [1.06, 1, 0.55] });
  f.every(8, [banner.red, banner.blue]);
  f.every(6, sconce);
  f.hang(chandelier, 2.2);
}

export function conservatory(f: Furnisher): void {
  const { room, house } = f;
  for (const side of [-1, 1]) {
    f.centre(roundTable(teaTable, kitchenChair), room.point(0.5 + 0.17 * side, 0, 0.5));
    f.centre(
      [
        [palm, 0, 0, 0, 1.5],
        [fern, 0.9, 0.3],
        [fern, -0.9, -0.3],
      ],
      room.point(0.5 + 0.35 * side, 0, 0.5),
    );
  }
  f.corners(palm);
  f.against(gardenBench, 2);
  f.against([palm, orangeTree, flowerStand], 18);
  f.against(fern, 10);
  const motes = { color: '#fff2c0', count: 50, size: 0.12, lifetime: 6, motion: 'drift' };
  house.lists.entities.push({ type: 'particles', position: room.point(0.5, 5, 0.5), size: [50, 7, 12], data: motes });
}

export function armoury(f: Furnisher): void {
  const cells = f.room.middles.length;
  f.centre([[armour, -0.6], [armour, 0.6], [rug.red]]);
  f.against(armour, 3 * cells);
  f.corners(candleStand, 2);
  f.against(shields, 4 * cells);
  f.against(sconce, 3 * cells);
  f.hang(lantern);
}
