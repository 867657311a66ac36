import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { writeVox } from '../../../src/bake/index.js';
import { modelFromPlan } from '../../support/levels.js';

const MAIN = fileURLToPath(new URL('../../../dist/bin/voxleaf.js', import.meta.url));

export const HOUSE = modelFromPlan(
  `
  #############
  #.....#.....#
  #..k.....h..#
  #.....#.....#
  #############`,
  { scale: 3 },
);

export const HOUSE_VOX = writeVox(HOUSE);

/** A folder that lasts as long as the test, in which the built command runs. */
export class Sandbox {
  readonly folder = mkdtempSync(join(tmpdir(), 'voxleaf-cli-'));
  private readonly children: ChildProcess[] = [];

  constructor(files: Record<string, Uint8Array | string> = {}) {
    for (const [name, data] of Object.entries(files)) this.write(name, data);
    onTestFinished(() => {
      for (const child of this.children) child.kill('SIGKILL');
      rmSync(this.folder, { recursive: true });
    });
  }

  path(name: string) {
    return join(this.folder, name);
  }

  write(name: string, data: Uint8Array | string) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), data);
  }

  read(name: string) {
    return new Uint8Array(readFileSync(this.path(name)));
  }

  list(name = '.') {
    const entries = readdirSync(this.path(name), { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => !entry.isDirectory()).map((entry) => join(entry.parentPath, entry.name));
    return files.map((file) => file.slice(this.path(name).length + 1)).toSorted();
  }

  /** The command's output so far, which grows as it runs. */
  start(args: string[], nodeFlags: string[] = []) {
    const child = spawn(process.execPath, [...nodeFlags, MAIN, ...args], { cwd: this.folder });
    this.children.push(child);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const ended = once(child, 'close').then(([code, signal]) => ({ status: code ?? signal, ...output }));
    return { output, ended };
  }

  run(...args: string[]) {
    return this.start(args).ended;
  }
}
