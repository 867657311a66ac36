import { setImmediate } from 'node:timers/promises';
import { threadId } from 'node:worker_threads';
import { VoxleafError } from '../../dist/src/voxels/errors.js';
import { serve, stopSignal } from '../../dist/src/workers/serve.js';

let factor;

// The optimiser folds these fractions into the code, and allocates a number for each on its own thread.
const constants = { half: 0.5, quarter: 0.25 };
const hot = (value) => value * constants.half + constants.quarter;

const host = serve({
  open: (value) => void (factor = value),
  scale: (value) => ({ value: value * factor, threadId }),
  ask: () => host.answer(),
  refuse() {
    throw new VoxleafError('limit', 'too much');
  },
  crash: () => process.exit(3),
  makeHotCode() {
    let value = 0;
    for (let step = 0; step < 200_000; step++) value = hot(value);
    return value;
  },
  async workUntilStopped(started) {
    Atomics.add(started, 0, 1);
    // It blocks until the test has queued another job and stopped the pool.
    Atomics.wait(started, 0, 1);
    while (!stopSignal.aborted) await setImmediate();
  },
  spin(started) {
    Atomics.add(started, 0, 1);
    for (;;) Atomics.wait(started, 0, 1);
  },
  hang: () => new Promise(() => {}),
});
