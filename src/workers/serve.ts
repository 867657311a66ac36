import { type Endpoint, type Remote, expose, wrap } from 'comlink';
import { inNode } from './platform.js';
import { carryErrors } from './thrown.js';

/**
 * A stopped Node worker idles for this many milliseconds before it ends. At its end Node blocks until V8's background
 * compiler has finished, and could not run a garbage collection that the compiler was waiting for.
 */
const IDLE_BEFORE_EXIT = 50;

const stopper = new AbortController();

/** Aborts when the pool has stopped this worker under Node. A job that runs for long should give up then. */
export const stopSignal: AbortSignal = stopper.signal;

/** Offers the methods of `api` to the `WorkerPool` that started this worker. Returns that pool's `host`. */
export function serve<Host = never>(api: object): Remote<Host> {
  const parent = (inNode ? nodeParent() : globalThis) as Endpoint;
  expose(carryErrors(api), parent);
  return wrap<Host>(parent);
}

/** The port to the pool. Once the pool has set the stop flag, no message is delivered, and the worker can end. */
function nodeParent(): Endpoint {
  const { parentPort, workerData: stopFlag } = process.getBuiltinModule('node:worker_threads');
  const port = parentPort!;
  const messages = new EventTarget();
  port.on('message', (data) => {
    if (Atomics.load(stopFlag as Int32Array, 0) === 0)
      return void messages.dispatchEvent(new MessageEvent('message', { data }));
    port.close();
    stopper.abort();
    setTimeout(() => {}, IDLE_BEFORE_EXIT);
  });
  return {
    postMessage: port.postMessage.bind(port) as Endpoint['postMessage'],
    addEventListener: messages.addEventListener.bind(messages),
    removeEventListener: messages.removeEventListener.bind(messages),
  };
}
