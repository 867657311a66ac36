import { Picture, type PictureOptions } from '../support/picture.js';
import type { Pose } from '../support/picture-path.js';

export async function walk(pack: Uint8Array, poses: Pose[], options?: PictureOptions) {
  const picture = await Picture.open(pack, options);
  const streamed = { leafload: 0, leafunload: 0, leafenter: 0 };
  for (const type of ['leafload', 'leafunload', 'leafenter'] as const)
    picture.world.on(type, () => (streamed[type] += Number(picture.tally.frames > 0)));
  const tally = await picture.walk(poses);
  await picture.dispose();
  return { tally, streamed };
}
