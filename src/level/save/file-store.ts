import { VoxleafError } from '../../voxels/errors.js';
import type { EditStore, SlotTest } from './edit-store.js';

/** Matches `<base>.<slot>.edits`, and its temporary files `<base>.<slot>.edits.<random>.<process id>.tmp`. */
const FILE_NAME = /^(?<base>.*)\.(?<slot>[\da-f-]+)\.edits(?<temporary>\.[\da-f-]+(?:\.(?<pid>\d+))?\.tmp)?$/s;

/** A temporary file that has not changed for this long is abandoned, even if another process now has its id. */
const ABANDONED_MS = 10_000;

/**
 * Keeps slots as files under Node. Several processes can share it, because a temporary file also locks its slot: a
 * process creates its own, and goes on only if it then finds no other. Deleting the temporary file of a process that
 * is still alive is safe, since that only makes its save fail.
 */
export class FileStore implements EditStore {
  readonly name: string;
  private readonly fs = process.getBuiltinModule('node:fs/promises');
  private readonly path = process.getBuiltinModule('node:path');
  private readonly base: string;

  constructor(base: string) {
    this.base = this.path.resolve(base);
    this.name = `${base}.*.edits`;
  }

  async list(): Promise<Map<string, Uint8Array>> {
    const files = new Map<string, Uint8Array>();
    for (const { slot, path, isTemporary } of await this.scan()) {
      const file = isTemporary ? undefined : await this.fs.readFile(path).catch(ifMissing);
      if (file) files.set(slot, file);
    }
    return files;
  }

  write(slot: string, file: Uint8Array, mayReplace: SlotTest): Promise<boolean> {
    return this.change(slot, mayReplace, async (target, temporary) => {
      await this.fs.writeFile(temporary, file, { flag: 'r+', flush: true });
      await this.fs.rename(temporary, target);
    });
  }

  async remove(slot: string, mayRemove: SlotTest = () => true): Promise<void> {
    await this.change(slot, mayRemove, (target) => this.fs.rm(target, { force: true }));
  }

  /** Locks a slot and runs `action`, unless the slot holds a file that fails `test`. Returns whether it ran. */
  private async change(
    slot: string,
    test: SlotTest,
    action: (target: string, temporary: string) => Promise<void>,
  ): Promise<boolean> {
    const { fs } = this;
    if (!/^[\da-f-]+$/.test(slot)) throw new VoxleafError('input', `${JSON.stringify(slot)} is not the name of a slot`);
    const target = `${this.base}.${slot}.edits`;
    await fs.mkdir(this.path.dirname(target), { recursive: true });
    for (; ; await new Promise((resolve) => setTimeout(resolve, 30 * Math.random()))) {
      const temporary = `${target}.${crypto.randomUUID()}.${process.pid}.tmp`;
      try {
        await fs.writeFile(temporary, '');
        const files = await this.scan();
        if (files.some((other) => other.isTemporary && other.slot === slot && other.path !== temporary)) continue;
        const held = await fs.readFile(target).catch(ifMissing);
        if (held && !test(held)) return false;
        await action(target, temporary);
        return true;
      } finally {
        await fs.rm(temporary, { force: true });
      }
    }
  }

  /** Lists this store's files, and deletes the temporary ones that a killed process left behind. */
  private async scan(): Promise<{ slot: string; path: string; isTemporary: boolean }[]> {
    const { dir, base } = this.path.parse(this.base);
    const files = [];
    for (const name of (await this.fs.readdir(dir).catch(ifMissing)) ?? []) {
      const parts = FILE_NAME.exec(name)?.groups;
      if (parts?.base !== base) continue;
      const path = this.path.join(dir, name);
      // A folder that is read-only can still be listed.
      if (parts.temporary && (await this.isAbandoned(path, Number(parts.pid)))) await this.fs.rm(path).catch(() => {});
      else files.push({ slot: parts.slot, path, isTemporary: Boolean(parts.temporary) });
    }
    return files;
  }

  private async isAbandoned(path: string, pid: number): Promise<boolean> {
    const stats = await this.fs.stat(path).catch(ifMissing);
    return !stats || Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_MS || !isRunning(pid);
  }
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 sends nothing. It only tests whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
