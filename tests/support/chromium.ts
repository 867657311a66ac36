import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

const WEBGL_FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];

function findChromium(): string | undefined {
  const { CHROME_PATH, PATH = '' } = process.env;
  if (CHROME_PATH && !existsSync(CHROME_PATH)) throw new Error(`CHROME_PATH names no file: ${CHROME_PATH}`);
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return CHROME_PATH || [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

function installChromium(): void {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const run = (command: string, ...args: string[]) => execFileSync(command, args, { stdio: 'inherit', env });
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    run('apt-get', 'update');
    run('apt-get', 'install', '--yes', '--no-install-recommends', 'chromium');
  } else {
    const cli = join(import.meta.dirname, '../../node_modules/playwright-core/cli.js');
    run(process.execPath, cli, 'install', '--no-shell', 'chromium');
  }
}

/** The path of Chrome or Chromium, which is installed if there is none. */
export function ensureChromium(): string {
  if (!findChromium()) installChromium();
  const path = findChromium();
  if (!path) throw new Error('Chromium could not be installed. Put it on PATH or set CHROME_PATH.');
  return path;
}

/** Headless Chromium with software rendering, so that pictures are the same on every machine. */
export const launchChromium = ({ webgpu = false } = {}): Promise<Browser> =>
  chromium.launch({ executablePath: ensureChromium(), args: [...WEBGL_FLAGS, ...(webgpu ? WEBGPU_FLAGS : [])] });

/** Vitest's global set-up: installs once, before test files start in parallel. */
export function setup(): void {
  ensureChromium();
}
