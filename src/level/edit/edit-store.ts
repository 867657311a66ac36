import { type IDBPDatabase, openDB } from 'idb';
import { inNode } from '../../workers/platform.js';
import { DATABASE } from './find-saves.js';

/** Where a level's edits are kept, as files in named slots: one for each version of the level that was edited. */
export interface EditStore {
  /** For messages. */
  readonly name: string;
  list(): Promise<Map<string, Uint8Array>>;
  /** Replaces a slot whole or not at all. Returns false, and leaves it, unless `mayReplace` allows what it holds. */
  write(slot: string, file: Uint8Array, mayReplace: (held: Uint8Array) => boolean): Promise<boolean>;
  remove(slot: string): Promise<void>;
}

export const storeNamed = (name: string): EditStore => (inNode ? new FileEditStore(name) : new BrowserEditStore(name));

/** Files named `<base>.<slot>.edits`, under Node. */
class FileEditStore implements EditStore {
  readonly name: string;
  private readonly fs = process.getBuiltinModule('node:fs/promises');
  private readonly path = process.getBuiltinModule('node:path');
  private readonly base: string;

  constructor(base: string) {
    this.base = this.path.resolve(base);
    this.name = `${base}.*.edits`;
  }

  async list(): Promise<Map<string, Uint8Array>> {
    const { dir, base } = this.path.parse(this.base);
    const files = new Map<string, Uint8Array>();
    for (const name of (await this.fs.readdir(dir).catch(ifMissing)) ?? []) {
      const [, owner, slot] = /^(.*)\.([\da-f-]+)\.edits$/s.exec(name) ?? [];
      if (owner === base) files.set(slot, await this.fs.readFile(this.pathOf(slot)));
    }
    return files;
  }

  async write(slot: string, file: Uint8Array, mayReplace: (held: Uint8Array) => boolean): Promise<boolean> {
    const { fs } = this;
    const target = this.pathOf(slot);
    const temporary = `${target}.${crypto.randomUUID()}.tmp`;
    await fs.mkdir(this.path.dirname(target), { recursive: true });
    try {
      await fs.writeFile(temporary, file, { flush: true });
      // Nothing else in this process can come between the look and the rename.
      const { existsSync, readFileSync, renameSync } = process.getBuiltinModule('node:fs');
      if (existsSync(target) && !mayReplace(readFileSync(target))) return false;
      renameSync(temporary, target);
      return true;
    } finally {
      await fs.rm(temporary, { force: true });
    }
  }

  remove(slot: string): Promise<void> {
    return this.fs.rm(this.pathOf(slot), { force: true });
  }

  private pathOf(slot: string): string {
    return `${this.base}.${slot}.edits`;
  }
}

function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

const TABLE = 'edits';

/** Records with the key `[level, slot]` in IndexedDB. */
class BrowserEditStore implements EditStore {
  readonly name = 'IndexedDB';
  private readonly level: string;

  constructor(level: string) {
    this.level = level;
  }

  list(): Promise<Map<string, Uint8Array>> {
    return withDatabase(async (database) => {
      // Any array sorts after every string.
      const slots = IDBKeyRange.bound([this.level], [this.level, []]);
      const files = new Map<string, Uint8Array>();
      let cursor = await database.transaction(TABLE).store.openCursor(slots);
      for (; cursor; cursor = await cursor.continue()) files.set((cursor.key as string[])[1], cursor.value);
      return files;
    });
  }

  write(slot: string, file: Uint8Array, mayReplace: (held: Uint8Array) => boolean): Promise<boolean> {
    return withDatabase(async (database) => {
      const { store, done } = database.transaction(TABLE, 'readwrite');
      const put = async (): Promise<boolean> => {
        const held: Uint8Array | undefined = await store.get([this.level, slot]);
        if (held && !mayReplace(held)) return false;
        await store.put(file, [this.level, slot]);
        return true;
      };
      // A full quota shows only when the transaction commits.
      const [written] = await Promise.all([put(), done]);
      return written;
    });
  }

  remove(slot: string): Promise<void> {
    return withDatabase((database) => database.delete(TABLE, [this.level, slot]));
  }
}

/** The connection is closed again, so that an idle level never blocks clearing the site's data. */
async function withDatabase<Result>(use: (database: IDBPDatabase) => Promise<Result>): Promise<Result> {
  const database = await openDB(DATABASE, 1, { upgrade: (created) => created.createObjectStore(TABLE) });
  try {
    return await use(database);
  } finally {
    database.close();
  }
}
