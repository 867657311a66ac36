import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { Unavailable, optional } from './optional.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

const FLAGS = [
  '--enable-unsafe-swiftshader',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const playwright = (): Promise<typeof import('playwright-core')> =>
  optional('playwright-core', import('playwright-core'));

/** Looks for the browser in `CHROME_PATH`, on `PATH`, and where Playwright installs it. */
export async function findChromium(): Promise<string | undefined> {
  const { CHROME_PATH, PATH = '' } = process.env;
  if (CHROME_PATH && !existsSync(CHROME_PATH)) throw new Unavailable(`CHROME_PATH names no file: ${CHROME_PATH}`);
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return CHROME_PATH || [...onPath, (await playwright()).chromium.executablePath()].find((path) => existsSync(path));
}

/** Starts a headless browser with its background network traffic turned off. */
export async function startChromium(flags: string[]): Promise<Browser> {
  const executablePath = await findChromium();
  if (!executablePath)
    throw new Unavailable(
      'it needs Chrome or Chromium: set CHROME_PATH, or run "npx playwright-core install chromium"',
    );
  return (await playwright()).chromium.launch({ executablePath, args: [...FLAGS, ...flags] });
}
