// Stops workers while V8 is optimising their code on a background thread.
import { WorkerPool } from '../../dist/src/workers/worker-pool.js';

for (let round = 0; round < 4; round++) {
  const pool = new WorkerPool({ path: '../../tests/workers/sample-worker.mjs' }, { size: 1 });
  await pool.run((worker) => worker.makeHotCode());
  const busy = pool.run((worker) => worker.hang());
  pool.dispose();
  await busy.catch(() => {});
}
