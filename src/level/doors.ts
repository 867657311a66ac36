import type { Door } from '../pack/content.js';
import { isStoredBox } from '../pack/description.js';
import { type Box, boxSize, boxesOverlap, isEmptyBox } from '../voxels/box.js';
import { CHUNK_SIZE, MAX_EXTENT, chunkBox, chunkKeysIn } from '../voxels/chunk-store.js';
import { VoxleafError } from '../voxels/errors.js';

const NO_DOORS: readonly Door[] = [];

/** A change to the doors of one name. What it leaves out stays as it is. */
export interface DoorChange {
  name: string;
  open?: boolean;
  /** The doors that have the name now. There are none if it has been removed. */
  doors?: readonly Door[];
}

/** Holds the level's doors by name and by chunk, and knows which are open. Doors that share a name open together. */
export class Doors {
  private readonly byName = new Map<string, readonly Door[]>();
  private readonly byChunk = new Map<number, Set<Door>>();
  private readonly open: Set<string>;
  /** The names that are open in the pack. */
  readonly openAtStart: ReadonlySet<string>;
  /** The baked doors of each name that has other doors now. */
  private readonly replaced = new Map<string, readonly Door[]>();

  constructor(doors: readonly Door[]) {
    this.openAtStart = new Set(doors.filter(({ open }) => open).map(({ name }) => name));
    this.open = new Set(this.openAtStart);
    for (const door of doors) {
      this.byName.set(door.name, [...(this.byName.get(door.name) ?? []), door]);
      this.index(door);
    }
  }

  /** The number of names. */
  get count(): number {
    return this.byName.size;
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  named(name: string): readonly Door[] {
    const doors = this.byName.get(name);
    if (!doors) throw new VoxleafError('input', `The level has no door named ${JSON.stringify(name)}`);
    return doors;
  }

  /** Returns the doors that overlap a box, which may be infinite, or all of them. */
  in(box?: Box): Door[] {
    if (!box) return [...this.byName.values()].flat();
    const chunks = boxSize(box).reduce((count, edge) => count * (edge / CHUNK_SIZE + 1), 1);
    const keys = chunks < this.byChunk.size ? chunkKeysIn(wholeBox(box)) : this.chunkKeysOverlapping(box);
    const found = new Set<Door>();
    for (const key of keys)
      for (const door of this.byChunk.get(key) ?? []) if (boxesOverlap(door, box)) found.add(door);
    return [...found];
  }

  closedIn(box?: Box): Door[] {
    return this.in(box).filter(({ name }) => !this.open.has(name));
  }

  /** The chunks that have a door in them. */
  chunkKeys(): Iterable<number> {
    return this.byChunk.keys();
  }

  isOpen(name: string): boolean {
    return this.open.has(this.named(name)[0].name);
  }

  /** Returns the doors that moved. */
  set(name: string, open: boolean): readonly Door[] {
    if (this.isOpen(name) === open) return [];
    if (open) this.open.add(name);
    else this.open.delete(name);
    return this.named(name);
  }

  /** Gives a name other doors, or none, and returns those that it had. A new name starts closed. */
  replace(name: string, doors: readonly Door[]): readonly Door[] {
    const before = this.byName.get(name) ?? [];
    const baked = this.baked(name);
    if (areSameDoors(doors, baked)) this.replaced.delete(name);
    else this.replaced.set(name, baked);
    for (const door of before)
      for (const key of chunkKeysIn(door)) {
        const inChunk = this.byChunk.get(key)!;
        if (inChunk.delete(door) && inChunk.size === 0) this.byChunk.delete(key);
      }
    for (const door of doors) this.index(door);
    if (doors.length > 0) this.byName.set(name, doors);
    else if (this.byName.delete(name)) this.open.delete(name);
    return before;
  }

  /** The doors that a name has in the pack, which may be none. */
  baked(name: string): readonly Door[] {
    return this.replaced.get(name) ?? this.byName.get(name) ?? NO_DOORS;
  }

  /** Returns the changes that lead from the pack's doors to these. */
  changes(): DoorChange[] {
    const { open, openAtStart } = this;
    const moved = new Set([...open, ...openAtStart].filter((name) => open.has(name) !== openAtStart.has(name)));
    return Array.from(new Set([...this.replaced.keys(), ...moved]), (name) => ({
      name,
      ...(moved.has(name) && { open: open.has(name) }),
      ...(this.replaced.has(name) && { doors: this.byName.get(name) ?? [] }),
    }));
  }

  private index(door: Door): void {
    for (const key of chunkKeysIn(door)) this.byChunk.set(key, (this.byChunk.get(key) ?? new Set<Door>()).add(door));
  }

  private chunkKeysOverlapping(box: Box): number[] {
    return [...this.byChunk.keys()].filter((key) => boxesOverlap(chunkBox(key), box));
  }
}

export const areSameDoors = (a: readonly Door[], b: readonly Door[]): boolean =>
  a.length === b.length && JSON.stringify(a) === JSON.stringify(b);

/** Returns a copy of a door that the caller can no longer change, or throws if no level could hold it. */
export function checkedDoor(door: Door): Door {
  const fail = (problem: string): never => {
    throw new VoxleafError('input', `The door ${JSON.stringify(door.name)} ${problem}`);
  };
  if (typeof door.name !== 'string') fail('needs a name');
  if (!isStoredBox(door) || isEmptyBox(door) || Math.max(...boxSize(door)) > MAX_EXTENT)
    fail('needs whole numbers for min and max, with max greater on each axis');
  if (door.motion !== undefined && door.motion !== 'swing' && door.motion !== 'slide')
    fail('must have the motion "swing" or "slide", or none');
  if (door.edge !== undefined && !/^[-+][xyz]$/.test(door.edge)) fail('must have an edge such as "-x" or "+y"');
  if (!Number.isFinite(door.angle ?? 0) || !((door.duration ?? 0) >= 0))
    fail('needs a finite angle, and a duration of 0 or more');
  return { ...door, min: [...door.min], max: [...door.max] };
}

const wholeBox = ({ min, max }: Box): Box => ({
  min: [Math.floor(min[0]), Math.floor(min[1]), Math.floor(min[2])],
  max: [Math.ceil(max[0]), Math.ceil(max[1]), Math.ceil(max[2])],
});
