import type { WorkerScript } from '../workers/thread.js';
import { type BakeOptions, type BakeSource, settingsOf } from './bake-options.js';
import type { BakeApi } from './bake-worker.js';
import { withWorkers } from './with-workers.js';

const BAKE_SCRIPT: WorkerScript = {
  path: 'bake/bake-worker.js',
  web: (Worker) => new Worker(new URL('./bake-worker.js', import.meta.url), { type: 'module' }),
};

/** Runs `bake` on a worker. The source is copied, and the promise rejects as soon as `signal` aborts. */
export async function bakeInWorker(source: BakeSource, options: BakeOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  const { quality, threads, signal, readFile, onWarning, onProgress = () => {} } = settingsOf(options);
  const { voxels, materials, attachments, design, placed, warnings } = source;
  const rest = { materials, attachments, design, placed, warnings };
  const host = { onProgress, onWarning, readFile };
  return withWorkers<BakeApi, Uint8Array<ArrayBuffer>>(BAKE_SCRIPT, { size: 1, signal, host }, (pool) =>
    pool.run((worker) => worker.bake(voxels.chunks, rest, { quality, threads }, !!readFile)),
  );
}
