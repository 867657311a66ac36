// Bundles what tsc has compiled, for the package. `npm run build` leaves this out.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'rolldown';

const dist = resolve('dist');
const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));

const WORKER_URL = /new URL\(['"]\.\/([\w-]+-worker\.js)['"], import\.meta\.url\)/g;
const THREE = /^three(\/|$)/;
const NODE = /^node:/;

const workersNamedIn = (code) => Array.from(code.matchAll(WORKER_URL), ([, name]) => name);

const modules = readdirSync(join(dist, 'src'), { recursive: true })
  .filter((path) => path.endsWith('.js'))
  .map((path) => join(dist, 'src', path));
const workerNames = modules.flatMap((file) => workersNamedIn(readFileSync(file, 'utf8')));
const workers = modules.filter((file) => workerNames.includes(basename(file)));

/** The folders of the libraries that went into any bundle. */
const libraries = new Set();

async function bundle(options, output) {
  const { output: files } = await build({
    platform: 'browser',
    checks: { ineffectiveDynamicImport: false },
    ...options,
    output: { format: 'es', postBanner: '/*! Licences: voxleaf/dist/browser/licenses.md */', ...output },
  });
  for (const id of files.flatMap(({ moduleIds }) => moduleIds))
    libraries.add(/.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0]);
  return files;
}

/**
 * Makes a worker one file with no imports, because workers see no import map and webpack copies them as they are. If
 * it starts other workers, they are in the same file, and the name that a worker is started with chooses among them.
 */
async function bundleWorker(file, others = []) {
  const choices = others.map(
    (other) => `if (globalThis.name?.endsWith('${basename(other)}')) import(${JSON.stringify(other)}); else `,
  );
  const entry = {
    name: 'worker-entry',
    // A worker is imported for its side effect, which package.json says that no module has.
    resolveId: (id) => (id === 'entry' || workers.includes(id) ? { id, moduleSideEffects: true } : undefined),
    load: (id) => (id === 'entry' ? `${choices.join('')}import(${JSON.stringify(file)});` : undefined),
  };
  const options = { input: others.length > 0 ? 'entry' : file, external: NODE, plugins: [entry], write: false };
  const [{ code }] = await bundle(options, { codeSplitting: false, comments: { jsdoc: false } });
  const started = workers.filter((other) => workersNamedIn(code).includes(basename(other)));
  if (started.length > others.length) return bundleWorker(file, started);
  return code.replace(WORKER_URL, 'new URL(import.meta.url)');
}

/** Writes dist/browser: every entry with its libraries and workers, so that an import map names only it and three. */
async function bundleForBrowsers() {
  const dir = join(dist, 'browser');
  const entries = Object.entries(exports)
    .filter(([, target]) => target.default)
    .map(([name, target]) => [name.slice(2) || 'index', target.default]);
  const output = { dir, minify: true, chunkFileNames: '[name]-[hash].js' };
  await bundle({ input: Object.fromEntries(entries), external: [THREE, NODE] }, output);
  for (const input of workers) await bundle({ input, external: NODE }, { dir, minify: true });
}

/**
 * three-mesh-bvh requires three as a peer, so depending on it would make npm install three for servers that use only
 * the core. The package carries the parts that props need instead, inside the one module that imports them.
 */
async function inlineMeshBvh() {
  const file = join(dist, 'src/three/furnish/model-bvh.js');
  const external = (id, importer) => THREE.test(id) || (importer === file && !id.includes('three-mesh-bvh'));
  await bundle({ input: file, external, makeAbsoluteExternalsRelative: false }, { file });
}

function writeLicences() {
  const notices = [...libraries].filter(Boolean).map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((other) => /^licen[cs]e/i.test(other));
    return `## ${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
  writeFileSync(join(dist, 'browser/licenses.md'), `# Bundled libraries\n\n${notices.toSorted().join('\n')}`);
}

// All are bundled before any is replaced, since one may hold another.
const bundled = await Promise.all(workers.map((file) => bundleWorker(file)));
workers.forEach((file, index) => writeFileSync(file, bundled[index]));
await inlineMeshBvh();
await bundleForBrowsers();
writeLicences();
