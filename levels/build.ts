import { mkdir, rm, writeFile } from 'node:fs/promises';
import { buildManor } from './manor/manor.js';
import { buildThreeRooms } from './three-rooms/three-rooms.js';

// This file runs from dist/levels/.
const OUTPUT = new URL('../../levels/built/', import.meta.url);

for (const [name, build] of Object.entries({ 'three-rooms': buildThreeRooms, manor: buildManor })) {
  const files = await build();
  const folder = new URL(`${name}/`, OUTPUT);
  await rm(folder, { recursive: true, force: true });
  await mkdir(new URL('models/', folder), { recursive: true });
  await Promise.all([...files].map(([path, bytes]) => writeFile(new URL(path, folder), bytes)));
  console.log(`levels/built/${name}/${name}.level.json`);
}
