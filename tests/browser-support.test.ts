import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { CompatData, CompatStatement, Identifier } from '@mdn/browser-compat-data';
import { expect, test } from 'vitest';

// Holds the oldest browsers that the manual names against MDN's tables, for each built-in name in the library's code.

const { api, javascript }: CompatData = createRequire(import.meta.url)('@mdn/browser-compat-data');
const read = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

const BROWSERS = { chrome: 'Chrome', firefox: 'Firefox', safari: 'Safari' } as const;
const oldest = Object.entries(BROWSERS).map(([id, name]) => ({
  id: id as keyof typeof BROWSERS,
  version: Number(new RegExp(`^\\| ${name}[^|]*\\| ([\\d.]+) `, 'm').exec(read('docs/install.md'))![1]),
}));

const code = readdirSync(new URL('../src', import.meta.url), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => read(`src/${path}`).replace(/\/\*[^]*?\*\/|\/\/ .*/g, ''))
  .join('\n');

const isSupported = ({ __compat }: { __compat?: CompatStatement }) =>
  oldest.every(({ id, version }) =>
    [__compat!.support[id]!].flat().some((entry) => {
      const added = Number.parseFloat(String(entry.version_added).replace('≤', ''));
      return added <= version && !entry.flags && !entry.prefix && !entry.version_removed;
    }),
  );

/** The features in `source` that one of those browsers lacks. A member that is looked for with `?.` does not count. */
function missingFeatures(source: string): string[] {
  const words = new Set(source.match(/\w+/g));
  const isDeclared = (name: string) => new RegExp(`\\b(class|interface|type|function|const) ${name}\\b`).test(source);
  const missing: string[] = [];
  const check = (feature: Identifier, name: string, use: string) =>
    !isSupported(feature) && new RegExp(use).test(source) && missing.push(name);
  for (const [name, { __compat, ...members }] of Object.entries({ ...api, ...javascript.builtins })) {
    if (!words.has(name) || isDeclared(name)) continue;
    check({ __compat } as Identifier, name, `\\bnew ${name}\\b|(?<![.\\w])${name}[.(]`);
    for (const [key, member] of Object.entries(members as Record<string, Identifier>)) {
      const word = key.replace('_static', '');
      const owner = name === 'Navigator' ? 'navigator' : name;
      if (words.has(word)) check(member, `${owner}.${word}`, `\\b${owner}\\.${word}\\b(?!\\?\\.)`);
    }
  }
  return missing;
}

test('the library uses no constructor, global or static member that the oldest browsers lack', () => {
  expect(missingFeatures('new Float16Array(1); RegExp.escape(text); URL.canParse(text)').toSorted()).toEqual([
    'Float16Array',
    'RegExp.escape',
  ]);
  expect(missingFeatures(code)).toEqual([]);
});

test('those browsers have the features that no name in the code shows', () => {
  const features = {
    'module workers': api.Worker.Worker.ecmascript_modules ?? api.Worker.Worker.options_type_parameter,
    'import() in workers': javascript.operators.import.worker_support,
    'raw deflate': api.DecompressionStream.DecompressionStream['deflate-raw'],
    'WebGL 2': api.WebGL2RenderingContext,
    'canvases in workers': api.OffscreenCanvas,
    // The compiler allows the methods and syntax of ES2023, and these are the last of them to have come.
    'Array.toSorted': javascript.builtins.Array.toSorted,
    'static blocks': javascript.classes.static.initialization_blocks,
  };
  expect(Object.keys(features).filter((name) => !isSupported(features[name as keyof typeof features]))).toEqual([]);
  expect(JSON.parse(read('tsconfig.json')).compilerOptions).toMatchObject({
    target: 'ES2023',
    lib: expect.arrayContaining(['ES2023']),
  });
});
