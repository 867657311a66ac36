import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { VoxleafError } from 'voxleaf';

const require = createRequire(import.meta.url);

export const PACKAGE_FOLDER = dirname(require.resolve('voxleaf/package.json'));

function cliOf(folder: string): string {
  const { bin } = require(resolve(folder, 'package.json')) as { bin: { voxleaf: string } };
  return resolve(folder, bin.voxleaf);
}

/**
 * Node cannot read a child process's resource usage, so this script makes the child report it on exit. On Linux it
 * reads `VmHWM`, because a child's `maxRSS` starts at its parent's size.
 */
const REPORT_USAGE = `data:text/javascript,
  import { readFileSync, writeSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => {
    const usage = process.resourceUsage();
    if (process.platform === 'linux') usage.maxRSS = parseInt(readFileSync('/proc/self/status', 'utf8').split('VmHWM:')[1]);
    writeSync(3, JSON.stringify(usage));
  });`;

export interface Usage {
  seconds: number;
  /** The CPU time of all the process's threads together. */
  cpuSeconds: number;
  peakBytes: number;
}

export const runCli = (...args: string[]): Promise<Usage> => runCliOf(PACKAGE_FOLDER, ...args);

/** Runs the `voxleaf` command of the package in `folder`, in a process of its own. It throws if the command fails. */
export async function runCliOf(folder: string, ...args: string[]): Promise<Usage> {
  const began = performance.now();
  const child = spawn(process.execPath, ['--import', REPORT_USAGE, cliOf(folder), ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  const [errors, usage] = [2, 3].map((stream) => text(child.stdio[stream] as Readable));
  const [status, signal] = await once(child, 'exit');
  const seconds = (performance.now() - began) / 1000;
  if (status !== 0) throw failure(args, (await errors) || `it ended with ${signal ?? status}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(await usage) as NodeJS.ResourceUsage;
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakBytes: 1024 * maxRSS };
}

/** Measures the seconds until a command that serves a page has printed its address. */
export async function secondsToServe(...args: string[]): Promise<number> {
  const began = performance.now();
  const child = spawn(process.execPath, [cliOf(PACKAGE_FOLDER), ...args, '--port', '0', '--no-open']);
  const [errors, exit] = [text(child.stderr), once(child, 'exit')];
  try {
    for await (const line of child.stdout)
      if (String(line).includes('http://')) return (performance.now() - began) / 1000;
    throw failure(args, await errors);
  } finally {
    child.kill();
    await exit;
  }
}

function failure([command]: string[], errors: string): VoxleafError {
  const last = errors.trim().split('\n').at(-1) ?? '';
  return new VoxleafError('input', last.startsWith('voxleaf: ') ? last.slice(9) : `${command} failed: ${errors}`);
}
