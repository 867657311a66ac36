import { type Box, type Vec3, boxesOverlap, unionBox } from 'voxleaf';
import type { LevelFile } from 'voxleaf/bake';
import { ENTRY_LISTS, entriesOf, mapEntries, placeOf, shiftedEntry, withContents } from './contents.js';
import { type Item, type State, freshName, itemsOf, selectionOf } from './items.js';

/** Copied items and their contents, as the lists of a level file. */
export interface Clip {
  file: LevelFile;
  /** The box around the rooms, or around everything if there are none. */
  box: Box;
}

export function copyItems(from: LevelFile, items: Item[]): Clip {
  const copied = withContents(from, items);
  const file = mapEntries(from, (entry) => (copied.has(entry) ? entry : undefined));
  const places = (file.rooms ?? [...copied]).flatMap((entry) => placeOf(entry) ?? []);
  return { file, box: places.reduce(unionBox, places[0] ?? { min: [0, 0, 0], max: [0, 0, 0] }) };
}

/** Adds a clip under fresh names, and selects its rooms or else all of it. No opening or door is added on top of another. */
export function pasteItems(into: LevelFile, clip: Clip, offset: Vec3): State {
  let file = into;
  const items: Item[] = [];
  for (const kind of ENTRY_LISTS)
    for (const original of entriesOf(clip.file, kind)) {
      const entry = shiftedEntry(original, offset);
      const isInWall = kind === 'openings' || kind === 'doors';
      if (isInWall && itemsOf(into, kind).some((other) => boxesOverlap(other, entry as Box))) continue;
      const entries = entriesOf(file, kind);
      if (kind !== 'edits') {
        if (entry.name) entry.name = freshName(file, kind, entry.name);
        if (kind === 'rooms' || !clip.file.rooms) items.push({ kind, index: entries.length });
      }
      file = { ...file, [kind]: [...entries, entry] };
    }
  return { file, selection: selectionOf(items) };
}
