import { describe, expect, test } from 'vitest';
import { HOUSE_FILES, app, checkout, core, effects, git, old } from './fixtures.js';
import type { Project } from './project.js';

/** TypeScript, so that the same lines are type-checked and then run. */
const CORE_SCRIPT = `
import { type Level, VoxleafError, openLevel } from 'voxleaf';
import { bake, bakeInWorker, generate } from 'voxleaf/bake';

const model = generate('rooms', { size: [32, 7, 32] });
const [pack, fromWorker] = await Promise.all([bake(model, { threads: 2 }), bakeInWorker(model)]);
const level: Level = await openLevel(pack);
const floor: number = await level.voxelAt(1, 0, 1);
await level.setVoxel(1, 0, 1, 0);
await level.settled();
// @ts-expect-error: a point has three coordinates
const misuse = () => level.leafAt(1, 2);
console.log(JSON.stringify({
  samePack: pack.join() === fromWorker.join(),
  dug: [floor > 0, await level.voxelAt(1, 0, 1)],
  typedError: await openLevel(new Uint8Array(9)).catch((error) => error instanceof VoxleafError),
}));
`;

const THREE_SCRIPT = `
import { PerspectiveCamera, Scene } from 'three';
import { VoxelWorld, Walker } from 'voxleaf/three';

const world = await VoxelWorld.load('house.voxleaf');
const camera = new PerspectiveCamera();
new Scene().add(world);
new Walker(world, camera).update(0);
await world.ready(camera);
world.update(camera);
// @ts-expect-error: there is no such mode
const misuse = () => (world.culling = 'portals');
const blocks = world.furnishings.blocks({ min: [3, 1, 1], max: [5, 2, 3] });
console.log(JSON.stringify({ drawn: world.stats.triangles > 0, missing: world.missingLeaves, blocks }));
`;

/** Neither script disposes of anything: an idle level must let Node end. */
const runScript = async (project: Project, script: string) => {
  project.write({ 'script.js': script.replace(/type Level, |: (Level|number)/g, '') });
  return JSON.parse((await project.run(process.execPath, 'script.js')).stdout);
};

describe('plain Node', () => {
  test.each(Object.entries({ core, git }))('bakes on threads, opens and edits a level (%s)', async (_, project) => {
    expect(await runScript(project, CORE_SCRIPT)).toEqual({ samePack: true, dug: [true, 0], typedError: true });
  });

  test.each(Object.entries({ app, git, effects }))(
    'meshes a level and collides with its prop (%s)',
    async (_, project) => {
      await project.write(HOUSE_FILES).run('npx', '--no', 'voxleaf', 'bake', 'house.level.json');
      expect(await runScript(project, THREE_SCRIPT)).toEqual({ drawn: true, missing: [], blocks: true });
    },
  );

  test('with a three that is too old, says so in one line that points to voxleaf/cull', async () => {
    const script = `
      import { VoxelWorld } from 'voxleaf/three';
      console.log(JSON.stringify(await VoxelWorld.load('house.voxleaf').catch(({ message }) => message)));`;
    expect(await runScript(old, script)).toMatch(
      /^voxleaf\/three needs three r186 or later, not r160.*voxleaf\/cull.*$/,
    );
  });

  test('finds the schema and loads the core with require', async () => {
    const script = `[require('voxleaf/level.schema.json').properties.voxels.type, typeof require('voxleaf').openLevel].join()`;
    expect((await core.run(process.execPath, '--print', script)).stdout.trim()).toBe('string,function');
  });
});

describe.each([
  { module: 'NodeNext', moduleResolution: 'NodeNext' },
  { module: 'ESNext', moduleResolution: 'bundler' },
])('the types, under $moduleResolution resolution', (resolution) => {
  const check = async (project: Project, script: string, platform: { lib: string[]; types: string[] }) => {
    const compilerOptions = { ...resolution, ...platform, target: 'ES2022', strict: true, noEmit: true };
    project.write({ 'typed.ts': script, 'tsconfig.typed.json': { compilerOptions, files: ['typed.ts'] } });
    return (await project.run(checkout.path('node_modules/.bin/tsc'), '--project', 'tsconfig.typed.json')).stdout;
  };
  const server = { lib: ['ES2022'], types: ['node'] };
  const browser = { lib: ['ES2022', 'DOM'], types: [] };

  test('suit a server with no three and no DOM', async () => expect(await check(core, CORE_SCRIPT, server)).toBe(''));
  test('suit a page with no three', async () => expect(await check(core, CORE_SCRIPT, browser)).toBe(''));
  test('suit a page with three', async () => expect(await check(app, THREE_SCRIPT, browser)).toBe(''));
});
