import type { WorkerScript } from '../workers/thread.js';

export const STEP_SCRIPT: WorkerScript = {
  path: 'bake/step-worker.js',
  web: (Worker) => new Worker(new URL('./step-worker.js', import.meta.url), { type: 'module' }),
};
