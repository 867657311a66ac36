import { Picture, type PictureOptions } from '../support/picture.js';
import { type Case, type Places, cameraCases } from './camera-cases.js';
import { sceneCases } from './scene-cases.js';

export const cases = { ...cameraCases, ...sceneCases };

export async function run(name: keyof typeof cases, pack: Uint8Array, places: Places, options: PictureOptions) {
  // Nothing is loaded but what the case itself asks for.
  const picture = await Picture.open(pack, { ...options, world: { start: false, speed: 1, ...options.world } });
  const result = await (cases[name] as Case)(picture, places);
  await picture.dispose();
  return { tally: picture.tally, result };
}
