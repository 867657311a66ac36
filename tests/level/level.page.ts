import { bake, generate } from 'voxleaf/bake';
import { type Box, openLevel } from 'voxleaf';

export const bakeRooms = () => bake(generate('rooms', { size: [48, 14, 48], seed: 2 }), { threads: 1 });

/** Digs a box and leaves the level open, as a player who closes the tab does. Returns the errors that it reported. */
export async function dig(url: string, box: Box) {
  const level = await openLevel(url);
  const errors: string[] = [];
  level.on('error', (error) => errors.push(error.message));
  await level.fillBox(box, 0);
  await level.save().catch(() => {});
  return errors;
}
