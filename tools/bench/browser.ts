import { join, relative, sep } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { serveFiles, serveFolder, servePage } from '../server/files.js';
import { type LocalServer, type Route, startServer } from '../server/server.js';
import { startChromium } from './chromium.js';
import { bundleOtherBuild } from './other-build.js';
import type { BenchPage } from './page/main.js';
import { type LinkSpeed, SlowLink } from './slow-link.js';

/** Calls a function of the benchmark's page. */
export type Call = <Name extends keyof BenchPage>(
  name: Name,
  ...args: Parameters<BenchPage[Name]>
) => Promise<Awaited<ReturnType<BenchPage[Name]>>>;

/** Makes the page cross-origin isolated, which improves its clock's resolution from 100 µs to 5 µs. */
const isolated =
  (route: Route): Route =>
  (request, response, path) => {
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    return route(request, response, path);
  };

/** Adds the size of each response to `sent.bytes`. */
const counted =
  (route: Route, sent: { bytes: number }): Route =>
  (request, response, path) => {
    response.on('finish', () => (sent.bytes += Number(response.getHeader('Content-Length') ?? 0)));
    return route(request, response, path);
  };

/** Runs Chromium, on the GPU if there is one, and a loopback server for the benchmark's page and a folder of packs. */
export class BenchBrowser {
  /** `otherBuild` is the folder of a build of the package that the page can load from `otherScript`. */
  static async start(folder: string, otherBuild?: string): Promise<BenchBrowser> {
    const bundle = join(folder, 'other-build');
    if (otherBuild) await bundleOtherBuild(otherBuild, bundle);
    // Without the second flag, measuring a page's memory waits for a collection that may be 20 seconds away.
    const chromium = await startChromium(['--enable-gpu', '--enable-blink-features=ForceEagerMeasureMemory']);
    const sent = { bytes: 0 };
    const routes = {
      'GET /': isolated(servePage('bench')),
      'GET /other/': isolated(serveFiles(bundle)),
      'GET /levels/': counted(serveFolder(folder), sent),
    };
    return new BenchBrowser(chromium, await startServer(routes, 0), folder, sent);
  }

  private constructor(
    readonly chromium: Browser,
    private readonly server: LocalServer,
    private readonly folder: string,
    /** Counts the bytes of the folder's files that have been sent to any page or worker. */
    readonly sent: { bytes: number },
  ) {}

  get otherScript(): string {
    return `${this.server.url}other/world-methods.js`;
  }

  urlOf(file: string): string {
    return `/levels/${relative(this.folder, file).split(sep).map(encodeURIComponent).join('/')}`;
  }

  /**
   * Gives `work` a fresh page. An error there fails it, since its figures would be of a broken picture. With a `speed`,
   * all that the page fetches after its first script comes over a link that slow.
   */
  async withPage<Result>(work: (call: Call, page: Page) => Promise<Result>, speed?: LinkSpeed): Promise<Result> {
    const link = speed && new SlowLink(Number(new URL(this.server.url).port));
    const page = await this.chromium.newPage();
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    const call: Call = (name, ...args) => page.evaluate(`bench.${name}(...${JSON.stringify(args)})`);
    try {
      await page.goto((await link?.open()) ?? this.server.url);
      if (link) link.speed = speed;
      const result = await work(call, page);
      if (errors.length > 0) throw errors[0];
      return result;
    } finally {
      await page.close();
      link?.close();
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.chromium.close(), this.server.close()]);
  }
}
