import { inFile } from '../../pack/bytes.js';
import type { Door } from '../../pack/content.js';
import { type Description, isListOf, isNamed } from '../../pack/description.js';
import { VoxleafError } from '../../voxels/errors.js';
import { type DoorChange, checkedDoor } from '../doors.js';
import { type ImportEdit, importBrush } from './import-edit.js';

/** A change to a level, as plain data that JSON can carry. Another level of the same pack can apply it. */
export interface Delta {
  /** The `id` of the level. */
  level: string;
  /** Identifies the open `Level` that made it. Each one numbers its own deltas. */
  source: string;
  /** Counts the source's deltas from 1. A snapshot has the number of the last delta that it includes. */
  sequence: number;
  /** A snapshot holds all that differs from the pack, and replaces the state of the level that applies it. */
  isSnapshot?: boolean;
  /** The key of each changed chunk, and its changes as a block of an edits file, in base64. */
  chunks?: [key: number, block: string][];
  doors?: DoorChange[];
}

export const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

const malformed = (field: string): VoxleafError =>
  new VoxleafError('input', `The delta is malformed: its ${field} cannot be read`);

/** Checks a whole delta before any of it is applied. The result shares no memory with the argument. */
export function readDelta(
  delta: Delta,
  { id, materials }: Description,
): Required<Omit<Delta, 'level' | 'chunks'>> & { edit: ImportEdit } {
  const { level, source, sequence, isSnapshot = false, chunks = [], doors = [] } = delta ?? {};
  if (typeof level !== 'string' || typeof source !== 'string') throw malformed('level and source');
  if (level !== id) throw new VoxleafError('input', 'The delta belongs to another level, or another version of it');
  if (!Number.isSafeInteger(sequence) || sequence < 0 || typeof isSnapshot !== 'boolean') throw malformed('sequence');
  if (!isListOf(doors, isDoorChange)) throw malformed('doors');

  const ids = materials.map((_, index) => index);
  const edit: ImportEdit = { type: 'import', blocks: readBlocks(chunks), ids, replaces: isSnapshot };
  for (const key of edit.blocks.keys()) inFile('The delta', () => importBrush(edit, key, materials));
  const checked = doors.map((change) => ({ ...change, doors: change.doors?.map(checkedDoor) }));
  return { source, sequence, isSnapshot, edit, doors: checked };
}

function readBlocks(chunks: NonNullable<Delta['chunks']>): Map<number, Uint8Array> {
  const isChunk = (chunk?: [number, string]): boolean =>
    Array.isArray(chunk) && chunk[0] === (chunk[0] & 0x3fffffff) && typeof chunk[1] === 'string';
  if (!isListOf(chunks, isChunk)) throw malformed('chunks');
  try {
    return new Map(chunks.map(([key, text]) => [key, Uint8Array.from(atob(text), (char) => char.charCodeAt(0))]));
  } catch {
    throw malformed('chunks');
  }
}

function isDoorChange(change?: DoorChange): boolean {
  if (!isNamed(change)) return false;
  const { name, open = false, doors = [] } = change!;
  const isDoor = (door?: Door): boolean => door?.name === name && typeof (door.model ?? '') === 'string';
  return typeof open === 'boolean' && isListOf(doors, isDoor);
}
