import { BenchBrowser } from './browser.js';
import { type BenchLevel, type StandardLevel, levelsFromFiles, standardLevels } from './levels.js';
import type { Resolution } from './page/screen.js';

export interface Settings {
  seed: number;
  /** For each level and method, side by side. */
  views: number;
  /** The seconds that each streaming sprint lasts. */
  sprint: number;
  resolution: Resolution;
}

/** What the suites of one run share: levels that are baked once, and one browser. */
export class Run {
  /** Of the browser, once a suite has started it. */
  graphics: { chromium: string; renderer: string; software: boolean } | undefined;
  private readonly given: BenchLevel[];
  private readonly all: BenchLevel[];
  private started: BenchBrowser | undefined;

  /** `folder` is for the files that the run makes. */
  constructor(
    inputs: string[],
    readonly folder: string,
    readonly settings: Settings,
  ) {
    this.given = levelsFromFiles(inputs, folder);
    this.all = standardLevels(folder);
  }

  get hasInputs(): boolean {
    return this.given.length > 0;
  }

  /** The user's levels, or without any, these. */
  levels(...names: StandardLevel[]): BenchLevel[] {
    return this.hasInputs ? this.given : this.standard(...names);
  }

  /** Those of them that are on this machine. */
  standard(...names: StandardLevel[]): BenchLevel[] {
    return names.flatMap((name) => this.all.filter((level) => level.name === name));
  }

  async browser(): Promise<BenchBrowser> {
    if (!this.started) {
      this.started = await BenchBrowser.start(this.folder);
      const renderer = await this.started.withPage((call) => call('rendererName'));
      const software = /swiftshader|llvmpipe|software|basic render/i.test(renderer);
      this.graphics = { chromium: this.started.chromium.version(), renderer, software };
    }
    return this.started;
  }

  async close(): Promise<void> {
    await this.started?.close();
  }
}
