import type { Endpoint } from 'comlink';
import { inNode } from './platform.js';

/** A module that calls `serve`, named once for each platform. */
export interface WorkerScript {
  /** Its path under `src/`, such as `level/repair-worker.js`. */
  path: string;
  /** `() => new Worker(new URL('./its-name.js', import.meta.url), { type: 'module' })`: bundlers look for these words. */
  web: () => Worker;
}

/** A Node or web worker. */
export interface Thread {
  endpoint: Endpoint;
  /** Whether it keeps the process from ending. */
  keepAlive(keep: boolean): void;
  stop(): void;
}

export const startThread = (script: WorkerScript, onCrash: (error: Error) => void): Thread =>
  inNode ? startNodeThread(script, onCrash) : startWebThread(script, onCrash);

function startWebThread(script: WorkerScript, onCrash: (error: Error) => void): Thread {
  const worker = script.web();
  worker.addEventListener('error', (event) => {
    onCrash(new Error(`The worker ${script.path} failed: ${event.message ?? 'its script could not be loaded'}`));
  });
  return { endpoint: worker, keepAlive: () => {}, stop: () => worker.terminate() };
}

function startNodeThread(script: WorkerScript, onCrash: (error: Error) => void): Thread {
  const { Worker: NodeWorker } = process.getBuiltinModule('node:worker_threads');
  const here = import.meta.url;
  // Node cannot run the TypeScript sources, so under a test runner the worker is the built one.
  const root = here.endsWith('.ts') ? '../../dist/src/' : '../';
  // Flags such as --input-type and --eval would stop a worker that inherited them.
  const worker = new NodeWorker(new URL(root + script.path, here), { execArgv: [] });
  worker.on('error', onCrash);
  worker.on('exit', (code) => onCrash(new Error(`The worker ${script.path} ended with code ${code}`)));
  const messages = new EventTarget();
  worker.on('message', (data) => messages.dispatchEvent(new MessageEvent('message', { data })));
  return {
    endpoint: {
      postMessage: worker.postMessage.bind(worker) as Endpoint['postMessage'],
      addEventListener: messages.addEventListener.bind(messages),
      removeEventListener: messages.removeEventListener.bind(messages),
    },
    keepAlive: (keep) => (keep ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
}
