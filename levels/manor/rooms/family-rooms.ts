import type { Furnisher } from '../furnisher.js';
import { bathtub, cradle, fourPoster, ironBed, rockingHorse, toyBlocks, washstand } from '../furniture/beds.js';
import { bookcases, commode, dresser, linenShelves, longcaseClock, trunk, wardrobe } from '../furniture/cabinets.js';
import { cello, harp, piano } from '../furniture/instruments.js';
import { candleStand, chandelier, floorLamp, lantern, sconce } from '../furniture/lamps.js';
import { bust, easel, flowerStand, globe, sculptures, telescope, urn } from '../furniture/ornaments.js';
import { rug } from '../furniture/pictures.js';
import { fern, orangeTree, palm } from '../furniture/plants.js';
import { armchair, bench, chair, sofa, stool } from '../furniture/seats.js';
import { consoleTable, desk, lampTable, teaTable } from '../furniture/tables.js';
import { PICTURES, dress, fireside, lightFire, roundTable, sittingGroup } from './groups.js';

export function parlour(f: Furnisher): void {
  lightFire(f, sittingGroup(f));
  f.corners(f.room.pick([palm, floorLamp, urn]), 2);
  f.against([longcaseClock, bookcases[0], commode]);
  f.against(consoleTable);
  dress(f);
}

export function study(f: Furnisher): void {
  const { fabric } = f.room;
  lightFire(f);
  f.centre([[desk], [chair[fabric], 0, 0.6, 180], [globe, 1.35, 0], [rug[fabric], 0.2, 0, 0, 1.2]]);
  f.against(bookcases, 3);
  f.against(armchair[fabric]);
  f.corners(bust, 1);
  dress(f, 3);
}

export function readingRoom(f: Furnisher): void {
  lightFire(f, fireside(f));
  f.every(3.85, bookcases);
  f.against(lampTable, 2);
  f.corners(floorLamp, 2);
  f.hang(chandelier);
  f.against(sconce, 2);
}

export function morningRoom(f: Furnisher): void {
  const { fabric } = f.room;
  f.centre([...roundTable(teaTable, chair[fabric]), [rug[fabric], 0, 0, 0, 1.25]]);
  f.feature(dresser);
  f.against(sofa[fabric]);
  f.corners(f.room.pick([fern, orangeTree]), 3);
  f.against(consoleTable);
  dress(f);
}

export function gardenRoom(f: Furnisher): void {
  f.house.place({ model: rug[f.room.fabric], position: f.room.point(0.5, 0, 0.5), yaw: 90, scale: 1.3 });
  f.against(sofa[f.room.fabric], 2);
  f.corners(orangeTree);
  f.against(bust, 2);
  dress(f);
}

export function practiceRoom(f: Furnisher): void {
  const { fabric } = f.room;
  f.centre([
    [piano, 0, -0.2],
    [bench[fabric], 0, 1.1],
    [rug[fabric], 0, 0, 90, 1.2],
  ]);
  f.against([harp, cello], 2);
  f.corners(candleStand, 2);
  f.against(armchair[fabric]);
  dress(f);
}

export function bedroom(f: Furnisher): void {
  const { fabric } = f.room;
  f.feature([
    [fourPoster[fabric]],
    [lampTable, -1.3, -0.8],
    [lampTable, 1.3, -0.8],
    [bench[fabric], 0, 1.45],
    [rug[fabric], 0, 0.9, 0, 1.3],
  ]);
  if (f.room.random() < 0.6) lightFire(f);
  f.against(wardrobe);
  f.against(commode);
  f.against(armchair[fabric]);
  f.corners(f.room.pick([fern, palm, flowerStand]), 1);
  dress(f, 3);
}

export function dressingRoom(f: Furnisher): void {
  const { fabric } = f.room;
  f.centre([[bench[fabric]], [rug[fabric]]]);
  f.against(wardrobe, 4);
  f.against(commode, 2);
  f.against(washstand);
  f.against(trunk, 2);
  dress(f, 2);
}

export function bathroom(f: Furnisher): void {
  f.centre([[bathtub], [stool, 0.3, 0.75]]);
  f.against(washstand, 2);
  f.against(linenShelves, 2);
  f.corners(f.room.pick([fern, palm]), 3);
  f.against(chair[f.room.fabric]);
  f.against(sconce, 4);
  f.hang(chandelier);
}

export function nursery(f: Furnisher): void {
  const { fabric } = f.room;
  f.feature([
    [ironBed[fabric], -0.9],
    [lampTable, 0, -0.7],
    [ironBed[fabric], 0.9],
  ]);
  f.centre([[rockingHorse, -0.6, 0, 60], [toyBlocks, 0.5, 0], [rug[fabric]]]);
  f.against(cradle);
  f.against([bookcases[1], wardrobe]);
  f.against(armchair[fabric]);
  dress(f, 3);
}

export function studio(f: Furnisher): void {
  f.centre([
    [easel, -0.8, 0, 20],
    [stool, -0.5, 0.9],
    [f.room.pick([bust, ...sculptures]), 0.9, 0],
  ]);
  f.against(sofa[f.room.fabric]);
  f.against([easel, flowerStand, urn, trunk], 5);
  f.against(PICTURES, 7);
  f.against(sconce, 4);
  f.hang(lantern);
}

export function observatory(f: Furnisher): void {
  f.centre(
    [[telescope, 0, 0, 30], [stool, -0.7, -0.9], [rug.blue]],
    f.room.point(0.5, 0, f.room.box.min[2] < 0 ? 0.66 : 0.34),
  );
  f.corners(globe, 1);
  f.corners(candleStand, 1);
  f.against(bookcases);
  f.against(sconce, 4);
  f.hang(lantern);
}
