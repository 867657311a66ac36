import { BenchBrowser } from './browser.js';
import { type BenchLevel, type StandardLevel, levelsFromFiles, standardLevels } from './levels.js';
import type { Resolution } from './page/timed-renderer.js';

export interface Settings {
  seed: number;
  /** How many views of each level are culled by each method. */
  views: number;
  /** The seconds that each streaming sprint lasts. */
  sprint: number;
  resolution: Resolution;
  /** The folder of another build of the package, whose frames are timed beside ours. */
  compare?: string;
}

/** Holds what the suites of one run share: levels that are baked once, and one browser. */
export class Run {
  /** Describes the browser and its renderer, once a suite has started it. */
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

  /** Returns the levels that the user gave, or the named standard levels if the user gave none. */
  levels(...names: StandardLevel[]): BenchLevel[] {
    return this.hasInputs ? this.given : this.standard(...names);
  }

  /** Returns those of the named standard levels that are on this machine. */
  standard(...names: StandardLevel[]): BenchLevel[] {
    return names.flatMap((name) => this.all.filter((level) => level.name === name));
  }

  async browser(): Promise<BenchBrowser> {
    if (!this.started) {
      this.started = await BenchBrowser.start(this.folder, this.settings.compare);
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
