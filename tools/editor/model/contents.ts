import { AXES, type Box, type Vec3, boxEncloses, boxesOverlap, growBox, vec3 } from 'voxleaf';
import type { LevelFile } from 'voxleaf/bake';
import {
  type Fields,
  type Item,
  LISTS,
  type State,
  boxOfSelection,
  itemsOf,
  shifted,
  shiftedBox,
  withFields,
} from './items.js';

// A level file gives everything in the level's coordinates, so what belongs to a room is found by its place.

/** An entry of one of the level file's lists. */
export type Entry = Partial<Box> & { name?: string; position?: Vec3 };

export const ENTRY_LISTS = [...LISTS, 'edits'] as const;

export const entriesOf = (file: LevelFile, kind: (typeof ENTRY_LISTS)[number]): Entry[] => file[kind] ?? [];

/** The box of an entry, which is a point for one that has a position. A directional light may have neither. */
export function placeOf({ min, max, position }: Entry): Box | undefined {
  if (position) return { min: position, max: position };
  return min && max && { min, max };
}

export const shiftedEntry = (entry: Entry, offset: Vec3): Entry => ({
  ...entry,
  ...(entry.position ? { position: shifted(entry.position, offset) } : entry.min && shiftedBox(entry as Box, offset)),
});

/** Whether an entry is in a room, or in its walls or floor. The ceiling belongs to the room above. */
function holds(room: Box, entry: Entry): boolean {
  const place = placeOf(entry);
  if (!place || entry.position) return !!place && boxEncloses(room, place);
  return boxEncloses(growBox(room, 1), place) && place.min[1] < room.max[1];
}

const isSameBox = (a: Box, b: Box): boolean => boxEncloses(a, b) && boxEncloses(b, a);

/** The items with all that goes with them: what a room holds, and the door in a doorway. */
export function withContents(file: LevelFile, items: Item[]): Set<Entry> {
  const found = new Set<Entry>(items.map(({ kind, index }) => itemsOf(file, kind)[index]));
  const movable = ENTRY_LISTS.filter((kind) => kind !== 'rooms' && kind !== 'leaves');
  for (const { kind, index } of items) {
    if (kind === 'rooms')
      for (const entry of movable.flatMap((list) => entriesOf(file, list)))
        if (holds(file.rooms![index], entry)) found.add(entry);
    if (kind === 'openings' || kind === 'doors')
      for (const entry of [...itemsOf(file, 'openings'), ...itemsOf(file, 'doors')])
        if (isSameBox(entry, itemsOf(file, kind)[index])) found.add(entry);
  }
  return found;
}

/** Passes every entry through `change`, which gives undefined to delete it. A list that is unchanged stays the same object. */
export function mapEntries(file: LevelFile, change: (entry: Entry) => Entry | undefined): LevelFile {
  const lists = ENTRY_LISTS.flatMap((kind) => {
    const old = entriesOf(file, kind);
    const entries = old.flatMap((entry) => change(entry) ?? []);
    return old.every((entry, at) => entry === entries[at]) ? [] : [[kind, entries.length > 0 ? entries : undefined]];
  });
  return { ...file, ...Object.fromEntries(lists) };
}

/** Moves items with their contents. The start moves with its room. */
export function moveItems(file: LevelFile, items: Item[], offset: Vec3): LevelFile {
  const moving = withContents(file, items);
  const moved = mapEntries(file, (entry) => (moving.has(entry) ? shiftedEntry(entry, offset) : entry));
  const { start = {} } = file;
  const hasStart = file.rooms?.some((room) => moving.has(room) && holds(room, start));
  return hasStart ? { ...moved, start: shiftedEntry(start, offset) } : moved;
}

/** Deletes items with their contents. A door leaves its doorway behind, and a room leaves what its neighbours share. */
export function removeItems(file: LevelFile, items: Item[]): LevelFile {
  const chosen = new Set<Entry>(items.map(({ kind, index }) => itemsOf(file, kind)[index]));
  const contents = withContents(
    file,
    items.filter(({ kind }) => kind !== 'doors'),
  );
  const [gone, kept] = [true, false].map((is) => itemsOf(file, 'rooms').filter((room) => chosen.has(room) === is));
  const isShared = (entry: Entry): boolean => [gone, kept].every((rooms) => rooms.some((room) => holds(room, entry)));
  return mapEntries(file, (entry) =>
    chosen.has(entry) || (contents.has(entry) && !isShared(entry)) ? undefined : entry,
  );
}

/** The rooms on both sides of the wall at one side of a room, each with its own side that is at that wall. */
export function roomsAtWall(rooms: Box[], room: Box, side: number): Map<Box, number> {
  const wallOf = (box: Box, at: number): Box => {
    const layer = at & 1 ? box.max[at >> 1] : box.min[at >> 1] - 1;
    const [min, max] = [box.min.with(at >> 1, layer), box.max.with(at >> 1, layer + 1)] as Vec3[];
    return { min, max };
  };
  const found = new Map([[room, side]]);
  if (side >> 1 === 1) return found;
  for (const [box, at] of found)
    for (const other of rooms) if (boxesOverlap(wallOf(box, at), wallOf(other, at ^ 1))) found.set(other, at ^ 1);
  return found;
}

/** How far something moves when its room is resized: with the wall that it is in, or as far as a wall pushes it. */
const offsetIn = (from: Box, to: Box, { min, max }: Box): Vec3 =>
  vec3((axis) => {
    const [low, high] = [to.min[axis] - from.min[axis], to.max[axis] - from.max[axis]];
    if (min[axis] >= from.max[axis]) return high;
    if (max[axis] <= from.min[axis] || axis === 1) return low;
    return Math.max(0, Math.min(low, to.min[axis] - min[axis])) + Math.min(0, Math.max(high, to.max[axis] - max[axis]));
  });

/** Gives a room a new box. A shared wall moves for the rooms on both sides, and takes its openings along. */
function resizeRoom(file: LevelFile, room: Box, box: Box): LevelFile {
  const resized = new Map<Box, Box>();
  for (const axis of AXES)
    for (const [high, corner] of (['min', 'max'] as const).entries()) {
      const by = box[corner][axis] - room[corner][axis];
      for (const [other, side] of by ? roomsAtWall(file.rooms!, room, 2 * axis + high) : []) {
        const [old, moved] = [resized.get(other) ?? other, side & 1 ? 'max' : 'min'] as const;
        resized.set(other, { ...old, [moved]: old[moved].with(axis, old[moved][axis] + by) });
      }
    }
  const [rooms, flights] = [new Set<Entry>(file.rooms), new Set<Entry>(file.stairs)];
  const follow = (entry: Entry): Entry => {
    if (rooms.has(entry)) return resized.get(entry as Box) ?? entry;
    const [from, to] = [...resized].find(([old]) => holds(old, entry)) ?? [];
    if (!from || !to) return entry;
    const moved = shiftedEntry(entry, offsetIn(from, to, placeOf(entry)!));
    const reachesCeiling = flights.has(entry) && entry.max![1] > from.max[1];
    return reachesCeiling ? { ...moved, max: moved.max!.with(1, to.max[1] + 1) as Vec3 } : moved;
  };
  return { ...mapEntries(file, follow), ...(file.start && { start: follow(file.start) }) };
}

/** Does what `withFields` does, and makes whatever goes with the selected item follow its box. */
export function changeFields(state: State, changes: Fields): State {
  const { file, selection } = state;
  const from = boxOfSelection(state);
  if (!from || !('index' in selection)) return withFields(state, changes);
  const to = boxOfSelection(withFields(state, changes))!;
  if (isSameBox(from, to)) return withFields(state, changes);
  if (selection.kind === 'rooms')
    return withFields({ selection, file: resizeRoom(file, file.rooms![selection.index], to) }, changes);
  const same = withContents(file, [selection]);
  const changed = mapEntries(file, (entry) => (same.has(entry) ? { ...entry, ...to } : entry));
  return withFields({ selection, file: changed }, changes);
}
