import type { LevelFile } from 'voxleaf/bake';
import { sameBytes, textOf } from '../../ui/files.js';
import { notify } from '../../ui/notices.js';
import { randomSlot } from '../../ui/served-store.js';
import { JobQueue } from '../job-queue.js';
import { useDatabase, warnOfStorage } from './database.js';
import type { ProjectFolder } from './project-folder.js';

export interface UnsavedWork {
  file: LevelFile;
  /** The text of the level file that the work started from, if there was one. */
  base?: string;
  /** When it last changed, as `Date.now()`. */
  time: number;
}

export interface StoredWork extends UnsavedWork {
  /** Whether this tab made it, before a reload. */
  isOwn: boolean;
  remove(): Promise<void>;
}

/**
 * Takes a value that this tab passed across a reload. Values are in `sessionStorage` only between two page loads, so
 * a duplicated tab does not inherit them.
 */
function receive(key: string): string | undefined {
  try {
    const value = sessionStorage.getItem(key) ?? undefined;
    sessionStorage.removeItem(key);
    return value;
  } catch {
    return undefined;
  }
}

function passOn(key: string, value: string): void {
  try {
    sessionStorage.setItem(key, value);
  } catch {
    // The storage is full or forbidden. The next page then finds the work in the store, as that of a closed tab.
  }
}

/** The name of this tab's slot in every level's store. A Web Lock of that name tells other tabs that this one is still open. */
const TAB = receive('voxleaf-tab') ?? randomSlot();
addEventListener('pagehide', () => passOn('voxleaf-tab', TAB));
// Only secure contexts have locks.
navigator.locks?.request(TAB, () => new Promise(() => {})).catch(() => {});

/** Stores a level's unsaved work. Each tab writes only to a slot of its own, so no tab can overwrite another's work. */
export class UnsavedWorkStore {
  private work: UnsavedWork | undefined;
  /** What this tab's slot holds, or null if that is not known. */
  private stored: UnsavedWork | undefined | null;
  private readonly writes = new JobQueue();

  constructor(private readonly folder: ProjectFolder) {}

  /** Protects the latest work when the page is left, until `signal` aborts. */
  guard(signal: AbortSignal): void {
    addEventListener('pagehide', () => this.work && passOn(this.folder.key, JSON.stringify(this.work)), { signal });
    addEventListener('beforeunload', (event) => this.work && this.work !== this.stored && event.preventDefault(), {
      signal,
    });
  }

  /** Replaces this tab's work, or removes it, after `delay` milliseconds. Resolves with whether the store took it. */
  async keep(work: UnsavedWork | undefined, delay = 0): Promise<boolean> {
    this.work = work;
    if (delay > 0) await new Promise((resolve) => setTimeout(resolve, delay));
    if (this.work === work) await this.writes.add(() => this.flush()).catch(warnOfStorage);
    return this.stored === work;
  }

  /** Stores work in a slot of no tab, to be offered when the level is next opened. */
  async setAside(work: UnsavedWork): Promise<StoredWork> {
    const slot = randomSlot();
    return this.describe(slot, await this.write(slot, work));
  }

  /** Lists this tab's work first, and then that of closed tabs, newest first. */
  async list(): Promise<StoredWork[]> {
    const { store, key } = this.folder;
    const files = (await store.list().catch(warnOfStorage)) ?? new Map<string, Uint8Array>();
    const passed = receive(key);
    if (passed) files.set(TAB, new TextEncoder().encode(passed));
    if (files.has(TAB)) this.stored = null;
    const locks = await navigator.locks?.query().catch(() => undefined);
    for (const { name = '' } of locks?.held ?? [])
      if (name !== TAB && files.delete(name)) notify('Another open tab has unsaved changes to this level.', 'warning');
    const found: StoredWork[] = [];
    for (const [slot, file] of files)
      try {
        found.push(this.describe(slot, file));
      } catch {
        notify(`A file of unsaved work is damaged, and was left where it is (slot ${slot}).`, 'warning');
      }
    const old = await useDatabase((database) => database.get('unsaved', key));
    const removeOld = (): Promise<void> => useDatabase((database) => database.delete('unsaved', key));
    if (old) found.push({ file: old.file, base: textOf(old.base), time: 0, isOwn: !files.has(TAB), remove: removeOld });
    return found.sort((a, b) => Number(b.isOwn) - Number(a.isOwn) || b.time - a.time);
  }

  private describe(slot: string, file: Uint8Array): StoredWork {
    // This tab's slot is left to `keep`.
    const remove = async (): Promise<void> => {
      if (slot !== TAB) await this.folder.store.remove(slot, (held) => sameBytes(held, file));
    };
    return { ...(JSON.parse(textOf(file)!) as UnsavedWork), isOwn: slot === TAB, remove };
  }

  private async flush(): Promise<void> {
    const { work } = this;
    if (work === this.stored) return;
    await (work ? this.write(TAB, work) : this.folder.store.remove(TAB));
    this.stored = work;
  }

  private async write(slot: string, { file, base, time }: UnsavedWork): Promise<Uint8Array> {
    const bytes = new TextEncoder().encode(JSON.stringify({ file, base, time }));
    await this.folder.store.write(slot, bytes, () => true);
    return bytes;
  }
}
