import { type IDBPDatabase, openDB } from 'idb';

/** When the stored packs are longer than this together, those that were opened longest ago are removed. */
const MAX_STORED_BYTES = 256 * 2 ** 20;

/** The bytes of a file from `start` up to, but not including, `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

interface StoredPack {
  name: string;
  size: number;
  openedAt: number;
}

let connection: Promise<IDBPDatabase> | undefined;

const connect = (): Promise<IDBPDatabase> =>
  (connection ??= openDB('voxleaf-packs', 1, {
    upgrade(database) {
      database.createObjectStore('ranges');
      database.createObjectStore('packs', { keyPath: 'name' });
    },
    blocking: (_from, _to, { target }) => (target as IDBDatabase).close(),
  }));

/** Gives undefined if the browser refuses storage or has none left. The bytes can always be fetched again. */
async function attempt<Result>(work: (database: IDBPDatabase) => Promise<Result>): Promise<Result | undefined> {
  try {
    return await work(await connect());
  } catch {
    return undefined;
  }
}

const rangesOf = (name: string): IDBKeyRange => IDBKeyRange.bound([name, 0], [name, Infinity]);

/**
 * Keeps the fetched ranges of one pack in IndexedDB, for the next visit. The HTTP cache cannot do this, because
 * Chromium sends the ranges of one file through it one after another.
 */
export class RangeStore {
  constructor(readonly name: string) {}

  async list(): Promise<ByteRange[]> {
    const keys = await attempt((database) => database.getAllKeys('ranges', rangesOf(this.name)));
    return ((keys ?? []) as [string, number, number][]).map(([, start, end]) => ({ start, end }));
  }

  get({ start, end }: ByteRange): Promise<Uint8Array | undefined> {
    return attempt((database) => database.get('ranges', [this.name, start, end]));
  }

  async put({ start, end }: ByteRange, bytes: Uint8Array): Promise<void> {
    await attempt((database) => database.put('ranges', bytes, [this.name, start, end]));
  }

  async clear(): Promise<void> {
    await attempt((database) => database.delete('ranges', rangesOf(this.name)));
  }

  /** Records that this pack was opened, and removes older ones to make room for all of it. */
  async markOpened(size: number): Promise<void> {
    await attempt(async (database) => {
      await database.put('packs', { name: this.name, size, openedAt: Date.now() } satisfies StoredPack);
      const others = ((await database.getAll('packs')) as StoredPack[]).filter(({ name }) => name !== this.name);
      let total = size;
      for (const other of others.sort((a, b) => b.openedAt - a.openedAt)) {
        total += other.size;
        if (total <= MAX_STORED_BYTES) continue;
        await database.delete('ranges', rangesOf(other.name));
        await database.delete('packs', other.name);
      }
    });
  }
}
