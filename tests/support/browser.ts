import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { type Plugin, type ViteDevServer, createServer } from 'vite';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { aliasesFor } from './aliases.js';
import { launchChromium } from './chromium.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const BLANK_PAGE = '<!doctype html><link rel="icon" href="data:,"><body style="margin:0">';
const OPTIMIZED = ['three', 'three/webgpu', 'three/tsl', 'stats.js'];

export interface BrowserOptions {
  webgpu?: boolean;
  /** Serves an older three in place of the newest. */
  three?: 'r160' | 'r186';
  viewport?: { width: number; height: number };
  /** For routes of a test's own, through `configureServer`. */
  plugins?: Plugin[];
}

/** A module's exported functions, called in the page. Arguments and results are plain data or typed arrays. */
export type Remote<Module> = {
  [Name in keyof Module]: Module[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
} & { page: Page };

const blankPage: Plugin = {
  name: 'blank-page',
  configureServer({ middlewares }) {
    middlewares.use('/blank', (_, response) => response.setHeader('content-type', 'text/html').end(BLANK_PAGE));
  },
};

/** Chromium, and Vite serving the project on loopback. */
export class TestBrowser {
  /** Uncaught exceptions and `console.error` lines. A test that expects some takes them out with `splice(0)`. */
  readonly errors: string[] = [];
  private folder = '';
  private server!: ViteDevServer;
  private browser!: Browser;

  constructor(private readonly options: BrowserOptions = {}) {}

  async start(): Promise<this> {
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), 'voxleaf-browser-')));
    const mode = this.options.three ? `three-${this.options.three}` : import.meta.env.MODE;
    this.server = await createServer({
      configFile: false,
      root: ROOT,
      appType: 'mpa',
      logLevel: 'error',
      plugins: [blankPage, ...(this.options.plugins ?? [])],
      resolve: { alias: aliasesFor(mode) },
      // A private cache and no discovery: runs in parallel share nothing, and no page reloads mid-test.
      cacheDir: join(this.folder, 'cache'),
      optimizeDeps: { noDiscovery: true, include: mode === 'three-r160' ? ['three'] : OPTIMIZED },
      server: { host: '127.0.0.1', port: 0, hmr: false, watch: null, fs: { allow: [ROOT, this.folder] } },
    });
    [this.browser] = await Promise.all([launchChromium(this.options), this.server.listen()]);
    return this;
  }

  /** The address of a path on the server. */
  url(path: string): string {
    return new URL(path, this.server.resolvedUrls?.local[0]).href;
  }

  /** Serves a file, with ranges, and gives its address. Files served under related names can refer to each other. */
  serve(name: string, content: Uint8Array | string): string {
    const path = join(this.folder, 'files', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return this.url(`/@fs${pathToFileURL(path).pathname}`);
  }

  /** Opens a page of the project, or a full address, in a context of its own. The default page is empty. */
  async open(path = '/blank'): Promise<Page> {
    const page = await this.browser.newPage({ viewport: this.options.viewport ?? { width: 320, height: 180 } });
    page.on('pageerror', (error) => this.errors.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') this.errors.push(`${message.text()} (${message.location().url})`);
    });
    await page.goto(this.url(path));
    return page;
  }

  /** Imports a module into an empty page: `load<typeof import('./a.page.js')>(new URL('a.page.ts', import.meta.url))`. */
  async load<Module>(file: URL): Promise<Remote<Module>> {
    const page = await this.open();
    // As text, because Vitest rewrites `import()` in functions.
    const module = await page.evaluateHandle<Record<string, (...args: unknown[]) => unknown>>(
      `import(${JSON.stringify(`/@fs${file.pathname}`)}).then((exports) => ({ ...exports }))`,
    );
    const remote: Record<string, unknown> = { page };
    for (const name of await module.evaluate((exports) => Object.keys(exports)))
      remote[name] = (...args: unknown[]) =>
        module.evaluate((exports, call) => exports[call.name](...call.args), { name, args });
    return remote as Remote<Module>;
  }

  async close(): Promise<void> {
    await Promise.all([this.browser?.close(), this.server?.close()]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** One browser for the enclosing file or suite. A test fails when one of its pages reports an error. */
export function useBrowser(options?: BrowserOptions): TestBrowser {
  const browser = new TestBrowser(options);
  beforeAll(() => browser.start());
  afterEach(() => expect(browser.errors.splice(0), 'errors in the page').toEqual([]));
  afterAll(() => browser.close());
  return browser;
}
