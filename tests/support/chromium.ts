import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { findChromium, startChromium } from '../../tools/bench/chromium.js';

const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];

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

/** Vitest's global set-up: installs Chromium if there is none, once, before test files start in parallel. */
export async function setup(): Promise<void> {
  if (!(await findChromium())) installChromium();
}

/** Headless Chromium with software rendering, so that pictures are the same on every machine. */
export const launchChromium = ({ webgpu = false } = {}): Promise<Browser> =>
  startChromium(['--use-angle=swiftshader', ...(webgpu ? WEBGPU_FLAGS : [])]);
