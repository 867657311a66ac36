import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BenchLevel, REAL_FILES } from '../levels.js';
import { Unavailable } from '../optional.js';
import type { SuiteResult, TableRow } from '../report.js';
import type { Run } from '../run.js';
import { measureBake } from './bakes.js';
import { drawSideBySide } from './frames.js';

const RESOURCE_PACK = join(REAL_FILES, 'resource-packs/good-vibes.zip');
const REGION = join(REAL_FILES, 'worlds/1.19.4/r.0.0.mca');

const FILES = {
  'woodland-mansion': join(REAL_FILES, 'levels/woodland-mansion.schem'),
  cathedral: join(REAL_FILES, 'levels/cathedral.nbt'),
  'world-1.19.4': REGION,
};

/** The game has finished this many of that region's chunks along each axis. */
const FINISHED_CHUNKS = 12;

/** Measures what a resource pack costs, and the bake of a large world. */
export async function minecraft(run: Run): Promise<SuiteResult> {
  if (!existsSync(RESOURCE_PACK)) throw new Unavailable(`it needs the Minecraft files in ${REAL_FILES}`);
  const rows: TableRow[] = [];
  for (const [name, path] of Object.entries(FILES))
    for (const flags of [[], ['--resource-pack', RESOURCE_PACK]]) {
      const level = new BenchLevel(name, join(run.folder, `minecraft-${rows.length}`), path, flags);
      const { seconds, 'pack KiB': size } = await measureBake(level);
      const [{ triangles, 'median ms': ms }] = await drawSideBySide(run, level, { isFullOnly: true });
      const textured = flags.length > 0 ? 'yes' : 'no';
      rows.push({ level: name, textured, 'bake s': seconds, 'pack KiB': size, triangles, 'median frame ms': ms });
    }
  const world = new BenchLevel('world-1024', join(run.folder, 'world-1024'), await repeatRegion(run.folder));
  return {
    tables: [
      { title: 'With a resource pack and without', rows },
      { title: 'A world of 1,024 x 384 x 1,024', rows: [{ level: world.name, ...(await measureBake(world)) }] },
    ],
  };
}

/** Writes four full regions, whose headers repeat the finished chunks of a real one, and returns their folder. */
async function repeatRegion(parent: string): Promise<string> {
  const [folder, real] = [join(parent, 'regions'), await readFile(REGION)];
  const full = Buffer.from(real);
  for (let slot = 0; slot < 1024; slot++) {
    const from = ((slot & 31) % FINISHED_CHUNKS) + 32 * ((slot >> 5) % FINISHED_CHUNKS);
    real.copy(full, 4 * slot, 4 * from, 4 * from + 4);
  }
  await mkdir(folder);
  for (const place of ['0.0', '0.1', '1.0', '1.1']) await writeFile(join(folder, `r.${place}.mca`), full);
  return folder;
}
