import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

/** A user's shell: without what npm and Vitest tell their children, or the checkout's own programs on the path. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_)|npm_config_local_prefix|NODE_ENV|VITEST)/.test(name),
    ),
  ),
  PATH: process.env.PATH?.replace(/[^:;]*node_modules[\\/]\.bin[:;]/g, ''),
};

/** A folder outside the checkout, and the commands that a user would type in it. */
export class Project {
  constructor(readonly folder: string) {}

  path(name: string) {
    return join(this.folder, name);
  }

  read(name: string) {
    return readFileSync(this.path(name), 'utf8');
  }

  readBytes(name: string) {
    return readFileSync(this.path(name));
  }

  write(files: Record<string, string | Uint8Array | object>) {
    for (const [name, data] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(
        this.path(name),
        typeof data === 'string' || data instanceof Uint8Array ? data : JSON.stringify(data),
      );
    }
    return this;
  }

  /** The files under a folder, relative to it. */
  list(name: string) {
    return readdirSync(this.path(name), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.path(name), join(entry.parentPath, entry.name)))
      .toSorted();
  }

  /** Resolves with what the command printed, or rejects with it if the command fails. */
  async run(command: string, ...args: string[]) {
    const { output, ended } = this.start(command, args);
    if ((await ended) !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${output.stdout}${output.stderr}`);
    return output;
  }

  /** Starts an installed program, and resolves once it has printed its loopback address. */
  async serve(program: string, ...args: string[]) {
    const { child, output, ended } = this.start(this.path(`node_modules/.bin/${program}`), args);
    const url = await new Promise<string>((resolve, reject) => {
      child.stdout.on('data', () => {
        const [address] =
          /http:\/\/(localhost|127\.0\.0\.1):\d+\/\S*/.exec(stripVTControlCharacters(output.stdout)) ?? [];
        if (address) resolve(address);
      });
      ended.then(() => reject(new Error(`${program} ended:\n${output.stdout}${output.stderr}`)), reject);
    });
    const stop = async () => {
      child.kill();
      await ended;
    };
    return { url, output, stop };
  }

  private start(command: string, args: string[]) {
    const child = spawn(command, args, { cwd: this.folder, env });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    return { child, output, ended: once(child, 'close').then(([status]) => status) };
  }
}
