import { gzipSync } from 'node:zlib';
import { type Rolldown, build } from 'vite';
import { describe, expect, test } from 'vitest';
import { app, recipe } from './fixtures.js';

const EVERY_EXPORT = `
import * as core from 'voxleaf';
import * as three from 'voxleaf/three';
console.log(core, three);
`;

/** The chunks of an app without three, and the modules that went into them or into its workers. */
async function buildApp(main: string) {
  app.write({ 'size/index.html': '<script type="module" src="/main.ts"></script>', 'size/main.ts': main });
  const modules: string[] = [];
  const listModules = () => [{ name: 'list-modules', moduleParsed: ({ id }: { id: string }) => void modules.push(id) }];
  const { output } = (await build({
    root: app.path('size'),
    configFile: false,
    logLevel: 'warn',
    plugins: listModules(),
    worker: { plugins: listModules },
    // Every app has the polyfill, with or without voxleaf.
    build: { write: false, modulePreload: { polyfill: false }, rolldownOptions: { external: /^three(\/|$)/ } },
  })) as Rolldown.RolldownOutput;
  return { chunks: output.filter((file) => file.type === 'chunk'), modules };
}

// The recipe awaits at the top level, which makes Vite split the code into more chunks that compress less well.
describe.each(Object.entries({ 'the recipe': recipe('ts'), 'every export': EVERY_EXPORT }))('with %s', (_, main) => {
  test('the runtime adds at most 60 kB gzipped, three, workers and what loads on demand aside', async (context) => {
    const { chunks } = await buildApp(main);
    const eager = new Set(chunks.filter(({ isEntry }) => isEntry));
    for (const { imports } of eager) for (const chunk of chunks) if (imports.includes(chunk.fileName)) eager.add(chunk);
    const bytes = [...eager].reduce((sum, { code }) => sum + gzipSync(code).length, 0);
    await context.annotate(`${bytes} bytes`);
    expect([...eager].flatMap(({ moduleIds }) => moduleIds).join()).toContain('three/voxel-world.js');
    expect(bytes).toBeLessThanOrEqual(60_000);
  });

  test('the runtime pulls in no importer and no bake, on demand or in a worker', async () => {
    const { modules } = await buildApp(main);
    const foreign = /voxleaf\/dist\/src\/(import|bake)\/|node_modules\/(valibot|jsonc-parser|@gltf-transform)\//;
    expect(modules.join()).toContain('mesh/mesh-piece.js');
    expect(modules.filter((id) => foreign.test(id))).toEqual([]);
  });
});
