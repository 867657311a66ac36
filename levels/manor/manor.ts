import type { LevelFiles } from '../draft.js';
import { glazeConservatory } from './conservatory.js';
import { cutDoorways } from './doorways.js';
import { cladWalls, cutWindows } from './facade.js';
import { FINISHES } from './finishes.js';
import { Furnisher } from './furnisher.js';
import { layGround, plantCourtyard, plantPark } from './gardens.js';
import { House } from './house.js';
import { nameLeaves } from './leaves.js';
import { HALF_WIDTH } from './plan.js';
import { buildRoof } from './roof.js';
import { kindOf } from './room-kinds.js';
import { addFillLight, buildShell, fitJoinery } from './shell.js';
import { buildHallStairs, buildTowerStairs } from './stairs.js';
import { BODY_HEIGHT, planTour } from './tour.js';

const HAZE = '#e9dfcc';

/** Raises and furnishes the house, in the order of the trades. */
function raiseManor(): House {
  const house = new House();
  const { rooms } = house;
  const finishes = rooms.map((room) => FINISHES[room.floor < 0 ? 'cellar' : kindOf(room).finish](room));
  const walled = rooms.filter((room) => room.letter !== 'O');
  layGround(house);
  buildRoof(house);
  rooms.forEach((room, index) => buildShell(house, room, finishes[index]));
  for (const room of walled) cladWalls(house, room);

  for (const room of rooms) {
    if (room.letter === 'O') glazeConservatory(house, room);
    if (room.letter === 'H') buildHallStairs(house, room);
  }
  for (const room of rooms) if (room.letter === 's') buildTowerStairs(house, room);
  for (const room of rooms) cutDoorways(house, room);
  rooms.forEach((room, index) => {
    if (walled.includes(room)) cutWindows(house, room, finishes[index]);
    fitJoinery(house, room, finishes[index]);
    addFillLight(house, room);
    kindOf(room).furnish(new Furnisher(house, room));
  });
  plantCourtyard(house);
  plantPark(house);
  nameLeaves(house);
  planTour(house);
  return house;
}

/** A country house of over 200 furnished rooms around a courtyard. */
export const buildManor = (): Promise<LevelFiles> =>
  raiseManor().write('manor', {
    start: { position: [3, 0, HALF_WIDTH - 4], yaw: 40, height: BODY_HEIGHT },
    sky: { top: '#4f86cf', horizon: HAZE, bottom: '#b9c4a0' },
    fog: { color: HAZE, near: 140, far: 900 },
  });
