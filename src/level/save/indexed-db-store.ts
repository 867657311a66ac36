import { type IDBPDatabase, openDB } from 'idb';
import type { EditStore, SlotTest } from './edit-store.js';

const DATABASE = 'voxleaf';
const TABLE = 'edits';

let hasAskedToPersist = false;

/** Keeps slots in a browser, as IndexedDB records with the key `[level, slot]`. */
export class IndexedDbStore implements EditStore {
  readonly name = 'IndexedDB';

  constructor(private readonly level: string) {}

  async list(): Promise<Map<string, Uint8Array>> {
    const files = new Map<string, Uint8Array>();
    // Opening the database would create it, which a site that has never saved an edit should not wait for.
    if (!(await indexedDB.databases()).some(({ name }) => name === DATABASE)) return files;
    return withDatabase(async (database) => {
      // Any array sorts after every string.
      const slots = IDBKeyRange.bound([this.level], [this.level, []]);
      let cursor = await database.transaction(TABLE).store.openCursor(slots);
      for (; cursor; cursor = await cursor.continue()) files.set((cursor.key as string[])[1], cursor.value);
      return files;
    });
  }

  async write(slot: string, file: Uint8Array, mayReplace: SlotTest): Promise<boolean> {
    const written = await this.change(slot, mayReplace, file);
    // Firefox asks the user about this, so it waits until there is something to keep. Only secure pages can ask.
    if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    hasAskedToPersist = true;
    return written;
  }

  async remove(slot: string, mayRemove: SlotTest = () => true): Promise<void> {
    await this.change(slot, mayRemove, undefined);
  }

  /** Tests a slot and then writes or removes it, in one transaction. */
  private change(slot: string, test: SlotTest, file: Uint8Array | undefined): Promise<boolean> {
    const key = [this.level, slot];
    return withDatabase(async (database) => {
      const { store, done } = database.transaction(TABLE, 'readwrite');
      const testAndChange = async (): Promise<boolean> => {
        const held: Uint8Array | undefined = await store.get(key);
        if (held && !test(held)) return false;
        await (file ? store.put(file, key) : store.delete(key));
        return true;
      };
      // A full quota shows only when the transaction commits.
      const [changed] = await Promise.all([testAndChange(), done]);
      return changed;
    });
  }
}

/** The connection is closed after each use, so that an idle level never blocks clearing the site's data. */
async function withDatabase<Result>(use: (database: IDBPDatabase) => Promise<Result>): Promise<Result> {
  const database = await openDB(DATABASE, 1, { upgrade: (created) => created.createObjectStore(TABLE) });
  try {
    return await use(database);
  } finally {
    database.close();
  }
}
