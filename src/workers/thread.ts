import type { Endpoint } from 'comlink';
import { inNode } from './platform.js';

/** A module that calls `serve`, named once for each platform. */
export interface WorkerScript {
  /** Its path under `src/`, such as `level/repair-worker.js`. */
  path: string;
  /**
   * Write exactly `(Worker) => new Worker(new URL('./its-name.js', import.meta.url), { type: 'module' })`. Bundlers
   * look for those words, and the parameter puts in a constructor that accepts a script from any origin.
   */
  web: (Worker: new (url: URL, options: WorkerOptions) => Worker) => Worker;
}

/** A Node worker that has not ended this many milliseconds after it was asked to is terminated. */
const STOP_TIMEOUT = 3000;

/** What Node's and the web's workers have in common. */
interface PlatformWorker {
  postMessage(message: unknown, transfer: Transferable[]): void;
  keepAlive?(keep: boolean): void;
  stop(): void;
}

interface WorkerEvents {
  message(data: unknown): void;
  crash(error: Error): void;
}

/**
 * A Node or web worker, as an endpoint for comlink.
 *
 * Comlink holds an endpoint in a global registry until every proxy for it has been collected, and the endpoint's
 * listeners lead back to those proxies. So a thread keeps the listeners itself, and drops every reference in `stop`.
 */
export class Thread implements Endpoint {
  private readonly listeners = new Set<unknown>();
  private worker: PlatformWorker | undefined;

  constructor(
    script: WorkerScript,
    private onCrash: ((error: Error) => void) | undefined,
  ) {
    this.worker = (inNode ? startNodeWorker : startWebWorker)(script, {
      message: (data) => this.listeners.forEach((listener) => (listener as (event: object) => void)({ data })),
      crash: (error) => this.onCrash?.(error),
    });
  }

  postMessage(message: unknown, transfer: Transferable[] = []): void {
    this.worker?.postMessage(message, transfer);
  }

  addEventListener(_type: string, listener: unknown): void {
    this.listeners.add(listener);
  }

  removeEventListener(_type: string, listener: unknown): void {
    this.listeners.delete(listener);
  }

  /** Sets whether the worker keeps a Node process from ending. */
  keepAlive(keep: boolean): void {
    this.worker?.keepAlive?.(keep);
  }

  stop(): void {
    this.worker?.stop();
    this.worker = this.onCrash = undefined;
    this.listeners.clear();
  }
}

function startWebWorker({ path, web }: WorkerScript, events: WorkerEvents): PlatformWorker {
  // The name tells a bundle that holds several workers which of them to be (see scripts/bundle.mjs).
  const worker = web(
    class extends Worker {
      constructor(url: URL, options: WorkerOptions) {
        const isForeign = url.origin !== globalThis.origin && url.protocol.startsWith('http');
        super(isForeign ? loaderOf(url) : url, { ...(!isForeign && options), name: path });
      }
    },
  );
  worker.onmessage = ({ data }) => events.message(data);
  // A script that does not load fires a plain event, with no message.
  worker.onerror = ({ message }) =>
    events.crash(new Error(`The worker ${path} failed: ${message || 'its script could not be loaded'}`));
  return { postMessage: (message, transfer) => worker.postMessage(message, transfer), stop: () => worker.terminate() };
}

const loaders = new Map<string, string>();

/**
 * Browsers start workers only from the page's own origin, but such a worker may import a module from any other. The
 * loader is a classic script, since Chromium refuses a module here in a page that was opened from the disk. It holds
 * back messages until the module listens.
 */
function loaderOf({ href }: URL): string {
  const script = `
    const held = [];
    onmessage = (event) => held.push(event);
    import(${JSON.stringify(href)}).then(() => {
      onmessage = null;
      for (const event of held.splice(0)) dispatchEvent(event);
    }, reportError);`;
  if (!loaders.has(href)) loaders.set(href, URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
  return loaders.get(href)!;
}

/**
 * The worker is asked to stop and ends by itself (see `serve`), because `terminate()` can abort the whole process:
 * Node unregisters a terminated worker's isolate without waiting for V8's background compiler, whose next allocation
 * may then fail an assertion in `NodePlatform::ForIsolate`. Node does wait when a worker's event loop runs dry.
 */
function startNodeWorker({ path }: WorkerScript, events: WorkerEvents): PlatformWorker {
  const { Worker: NodeWorker } = process.getBuiltinModule('node:worker_threads');
  const here = import.meta.url;
  // Node cannot run the TypeScript sources, so under a test runner the worker is the built one.
  const root = `${here.slice(0, here.lastIndexOf(here.endsWith('.ts') ? '/src/' : '/dist/'))}/dist/src/`;
  // The flag is in shared memory so that it overtakes the jobs that are still queued.
  const stopFlag = new Int32Array(new SharedArrayBuffer(4));
  // Flags such as --input-type and --eval would stop a worker that inherited them.
  const worker = new NodeWorker(new URL(root + path), { execArgv: [], workerData: stopFlag });
  worker.on('message', (data) => events.message(data));
  worker.on('error', (error) => events.crash(error));
  worker.on('exit', (code) => events.crash(new Error(`The worker ${path} ended with code ${code}`)));
  return {
    postMessage: worker.postMessage.bind(worker) as PlatformWorker['postMessage'],
    keepAlive: (keep) => (keep ? worker.ref() : worker.unref()),
    stop() {
      Atomics.store(stopFlag, 0, 1);
      worker.postMessage(undefined);
      setTimeout(() => void worker.terminate(), STOP_TIMEOUT).unref();
    },
  };
}
