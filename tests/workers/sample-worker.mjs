import { threadId } from 'node:worker_threads';
import { VoxleafError } from '../../dist/src/voxels/errors.js';
import { serve } from '../../dist/src/workers/serve.js';

let factor;

const host = serve({
  open: (value) => void (factor = value),
  scale: (value) => ({ value: value * factor, threadId }),
  ask: () => host.answer(),
  refuse() {
    throw new VoxleafError('limit', 'too much');
  },
  crash: () => process.exit(3),
  hang: () => new Promise(() => {}),
});
