import type { Door } from '../pack/content.js';
import { chunkKeysIn } from '../voxels/chunk-store.js';
import { VoxleafError } from '../voxels/errors.js';

/** Tracks which doors are closed. All start closed, and doors that share a name open together. */
export class Doors {
  readonly closed: Set<Door>;
  private readonly byName = new Map<string, Door[]>();
  private readonly byChunk = new Map<number, Door[]>();

  constructor(doors: readonly Door[]) {
    this.closed = new Set(doors);
    for (const door of doors) {
      append(this.byName, door.name, door);
      for (const key of chunkKeysIn(door)) append(this.byChunk, key, door);
    }
  }

  /** The chunks that have a door in them. */
  chunkKeys(): Iterable<number> {
    return this.byChunk.keys();
  }

  closedIn(key: number): Door[] {
    return this.byChunk.get(key)?.filter((door) => this.closed.has(door)) ?? [];
  }

  isOpen(name: string): boolean {
    return !this.closed.has(this.named(name)[0]);
  }

  /** Returns the doors that moved. */
  set(name: string, open: boolean): Door[] {
    if (this.isOpen(name) === open) return [];
    const doors = this.named(name);
    for (const door of doors) {
      if (open) this.closed.delete(door);
      else this.closed.add(door);
    }
    return doors;
  }

  private named(name: string): Door[] {
    const doors = this.byName.get(name);
    if (!doors) throw new VoxleafError('input', `The level has no door named ${JSON.stringify(name)}`);
    return doors;
  }
}

function append<Key>(lists: Map<Key, Door[]>, key: Key, door: Door): void {
  const list = lists.get(key);
  if (list) list.push(door);
  else lists.set(key, [door]);
}
