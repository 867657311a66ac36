import { decode } from 'fast-png';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, inject, onTestFinished } from 'vitest';
import { modelFromFunction, writeVox } from '../../src/bake/index.js';
import { launchChromium } from '../support/chromium.js';
import { modelFromPlan } from '../support/levels.js';
import { Project } from './project.js';

const folders = inject('folders');
export const checkout = new Project(folders.checkout);
export const core = new Project(folders.core);
export const git = new Project(folders.git);
export const app = new Project(folders.app);
export const effects = new Project(folders.effects);
export const old = new Project(folders.old);

const HOUSE = modelFromPlan(
  `
  #########
  #.*.#.*.#
  #.......#
  #...#...#
  #########`,
  { scale: 2 },
);

/** A level whose red prop, with a generated LOD, stands before the start: it needs all that loads on demand. */
export const HOUSE_FILES = {
  'house.vox': writeVox(HOUSE),
  'crate.vox': writeVox(modelFromFunction(() => 1, { size: [2, 2, 2], palette: [0xff0000] })),
  'house.level.json': {
    voxels: 'house.vox',
    start: { position: [5, 1, 7], height: 1.8 },
    props: [{ model: 'crate.vox', position: [5, 1, 3], lods: [{ distance: 50 }] }],
  },
};

/** The code that docs/install.md shows in a language, so that what is tested is what people copy. */
export function recipe(language: 'ts' | 'tsx') {
  return checkout.read('docs/install.md').split(`\`\`\`${language}\n`)[1].split('```')[0];
}

/** Starts a program that serves pages, for as long as the test. */
export async function serve(project: Project, program: string, ...args: string[]) {
  const server = await project.serve(program, ...args);
  onTestFinished(server.stop);
  return server;
}

/** Gives a function that opens an address. A test fails when one of its pages reports an error. */
export function usePages() {
  let browser: Browser;
  const errors: string[] = [];
  beforeAll(async () => void (browser = await launchChromium()));
  afterEach(() => expect(errors.splice(0), 'errors in the page').toEqual([]));
  afterAll(() => browser.close());
  return async (url: string, viewport = { width: 160, height: 90 }) => {
    const page = await browser.newPage({ viewport });
    onTestFinished(() => page.close());
    const workers: string[] = [];
    page.setDefaultTimeout(90_000);
    page.on('worker', (worker) => workers.push(worker.url()));
    page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.goto(url);
    return { page, workers };
  };
}

/** The shares of the page that show the house's walls or floor, and its prop. */
export async function shown(page: Page) {
  const { data, channels, width, height } = decode(await page.screenshot());
  const shares = { voxels: 0, prop: 0 };
  for (let at = 0; at < data.length; at += channels) {
    const [red, green, blue] = data.subarray(at, at + 3);
    if (red > 40 && red > 4 * green) shares.prop += 1 / (width * height);
    else if (red > green && green > blue) shares.voxels += 1 / (width * height);
  }
  return shares;
}

export async function expectHouseDrawn(page: Page) {
  await expect.poll(() => shown(page)).toSatisfy(({ voxels, prop }) => voxels > 0.5 && prop > 0.01);
}
