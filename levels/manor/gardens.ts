import { type Box, type Vec3, seededRandom } from 'voxleaf';
import type { Model } from '../modelling/model.js';
import { DRESSING } from './facade.js';
import { chance, flagstones, tones } from './finishes.js';
import { lampPost } from './furniture/lamps.js';
import { flowerClumps, fountain, topiary, trees } from './furniture/plants.js';
import { gardenBench } from './furniture/seats.js';
import { column } from './furniture/trim.js';
import { HALF_PARK, type House } from './house.js';
import { HALF_COURT, HALF_WIDTH, STOREY } from './plan.js';

const GRAVEL = 0xcdbf9f;
const SOIL = 0x5f4630;
/** The conservatory takes the courtyard's north end, so the garden's middle lies this far south. */
const GARDEN_Z = 10;

const grass = tones(0x74a44e, 0.16);
const leaves = tones(0x437a3c, 0.3);
const paving = flagstones(0xc9bea8);
const hedge = (x: number, y: number, z: number): number => leaves(chance(x + 7 * y, z));

const square = (half: number, bottom: number, top: number): Box => ({
  min: [-half, bottom, -half],
  max: [half, top, half],
});

/** The ground of the park and the courtyard. The house is built into it afterwards. */
export function layGround({ voxels }: House): void {
  voxels.fill(square(HALF_PARK, -1, 0), (x, _, z) => {
    const onDrive = z > 0 && Math.abs(x + 0.5) < (z < HALF_WIDTH + 26 ? 24 : 7);
    const byHouse = Math.max(Math.abs(x + 0.5), Math.abs(z + 0.5)) < HALF_WIDTH + 9;
    return onDrive || byHouse ? GRAVEL : grass((x >> 3) & 1 ? 0 : 0.5);
  });
  voxels.fill(square(HALF_COURT, -STOREY - 1, -1), SOIL);
  voxels.fill(square(HALF_COURT, -1, 0), paving);
  // Too high to jump, so that nobody walks off the edge of the world.
  voxels.fill(square(HALF_PARK, 0, 6), (x, y, z) =>
    Math.max(Math.abs(x + 0.5), Math.abs(z + 0.5)) > HALF_PARK - 2 ? hedge(x, y, z) : undefined,
  );
}

/** Four hedged lawns around a fountain. */
export function plantCourtyard(house: House): void {
  const random = seededRandom(2);
  const put = (model: Model, x: number, z: number, yaw = 0, scale = 1): void =>
    house.place({ model, position: [x, 0, GARDEN_Z + z], yaw, scale });
  const lawnDepth = (x: number, z: number): number => {
    const [across, along] = [Math.abs(x + 0.5), Math.abs(z + 0.5 - GARDEN_Z)];
    return Math.min(across - 5, along - 5, 45 - across, 35 - along, Math.hypot(across, along) - 18);
  };
  house.voxels.fill({ min: [-45, -1, GARDEN_Z - 35], max: [45, 1, GARDEN_Z + 35] }, (x, y, z) => {
    const depth = lawnDepth(x, z);
    if (y === 0) return depth > 0 && depth < 1.3 ? hedge(x, y, z) : undefined;
    return depth < 0 ? paving(x, y, z) : depth < 4 ? SOIL : grass(chance(x >> 1, z >> 1));
  });
  put(fountain, 0, 0);
  for (const [sx, sz] of [
    [1, 1],
    [1, -1],
    [-1, 1],
    [-1, -1],
  ]) {
    put(trees[sx * sz > 0 ? 0 : 1], 30 * sx, 22 * sz, 360 * random(), 0.85);
    put(gardenBench, 11 * sx, 11 * sz, (Math.atan2(-sx, -sz) * 180) / Math.PI);
    put(lampPost, 4 * sx, 19 * sz);
    for (const [x, z] of [
      [7.5, 32.5],
      [42.5, 7.5],
      [42.5, 32.5],
    ])
      put(topiary, x * sx, z * sz);
    for (let step = 0; step < 7; step++) {
      const clump = flowerClumps[Math.floor(random() * flowerClumps.length)];
      put(clump, (20 + 3 * step) * sx, 7.5 * sz, 360 * random());
      if (step < 4) put(clump, 7.5 * sx, (20 + 3 * step) * sz, 360 * random());
    }
  }
  const spray = { color: '#e4f4ff', count: 160, size: 0.16, lifetime: 1.2, motion: 'fall' };
  house.lists.entities.push({
    name: 'fountain',
    type: 'particles',
    position: [0, 7.5, GARDEN_Z],
    size: [4.5, 4.5, 4.5],
    data: spray,
  });
}

/** A portico at the front door, a drive, and trees all round. */
export function plantPark(house: House): void {
  const front = HALF_WIDTH + 1;
  house.voxels.fillAir({ min: [-14, STOREY - 2, front], max: [14, STOREY + 5, front + 9] }, (x, y) =>
    Math.abs(x + 0.5) < 14 - 3 * (y - STOREY + 1) ? DRESSING : undefined,
  );
  for (const side of [-1, 1]) {
    for (const x of [5, 12]) house.place({ model: column, position: [x * side, 0, front + 7.5] });
    house.place({ model: topiary, position: [17 * side, 0, front + 4] });
    for (const z of [26, 42, 58]) house.place({ model: lampPost, position: [9 * side, 0, front + z] });
  }
  const random = seededRandom(3);
  for (let along = -140; along <= 140; along += 35)
    for (const turn of [0, 1, 2, 3]) {
      const [a, b] = [along + 12 * random() - 6, HALF_PARK - 14 - 14 * random()];
      const position: Vec3 = turn % 2 ? [b * (turn - 2), 0, a] : [a, 0, b * (turn - 1)];
      if (position[2] > 0 && Math.abs(position[0]) < 45) continue;
      house.place({
        model: trees[Math.floor(random() * trees.length)],
        position,
        yaw: 360 * random(),
        scale: 1 + 0.5 * random(),
      });
    }
}
