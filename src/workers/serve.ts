import { type Endpoint, type Remote, expose, wrap } from 'comlink';
import { inNode } from './platform.js';
import { carryErrors } from './thrown.js';

/** Offers the methods of `api` to the `WorkerPool` that started this worker. Returns that pool's `host`. */
export function serve<Host = never>(api: object): Remote<Host> {
  const parent: unknown = inNode ? process.getBuiltinModule('node:worker_threads').parentPort : globalThis;
  expose(carryErrors(api), parent as Endpoint);
  return wrap<Host>(parent as Endpoint);
}
