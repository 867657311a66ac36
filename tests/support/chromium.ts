import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { findChromium, startChromium } from '../../tools/bench/chromium.js';
import { canInstallPackages, installPackages } from './system-packages.js';

const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
];

function installChromium(): void {
  if (canInstallPackages()) return installPackages('chromium');
  const cli = join(import.meta.dirname, '../../node_modules/playwright-core/cli.js');
  execFileSync(process.execPath, [cli, 'install', '--no-shell', 'chromium'], { stdio: 'inherit' });
}

/** Vitest's global set-up: installs Chromium if there is none, once, before test files start in parallel. */
export async function setup(): Promise<void> {
  if (!(await findChromium())) installChromium();
}

/** Headless Chromium with software rendering, so that pictures are the same on every machine. */
export const launchChromium = ({ webgpu = false } = {}): Promise<Browser> =>
  startChromium(['--use-angle=swiftshader', ...(webgpu ? WEBGPU_FLAGS : [])]);
