import { packBlock } from '../../pack/block.js';
import { decodeChunk, encodeChunk } from '../../pack/chunk-codec.js';
import { encodeChunkEdit } from '../../pack/edits-file.js';
import { VoxleafError } from '../../voxels/errors.js';
import { type DoorChange, areSameDoors } from '../doors.js';
import type { LevelQueries } from '../level-queries.js';
import type { LevelState } from '../level-state.js';
import { type Delta, readDelta, toBase64 } from './delta.js';
import type { EditLog } from './edit-log.js';
import type { Transaction } from './transaction.js';

/** Turns each change to a level's voxels and doors into a numbered delta, and applies the deltas of another level. */
export class Replication {
  private readonly source = Math.random().toString(36).slice(2, 10);
  /** The number of the last delta that this level has made. */
  private sequence: number;
  /** The last delta that this level has applied. Its own changes do not count here. */
  private applied: { source?: string; sequence: number } = { sequence: 0 };

  constructor(
    private readonly level: LevelQueries,
    private readonly state: LevelState,
    private readonly log: EditLog,
  ) {
    // Saved edits count as a first delta that nobody has heard, so that no level can follow without a snapshot.
    this.sequence = Number(state.chunks.editedKeys().length > 0);
    level.on('door', ({ name, open }) => this.publish(() => ({ doors: [{ name, open }] })));
    level.on('doorchange', ({ name, after }) => this.publish(() => ({ doors: [{ name, doors: after }] })));
  }

  /** Call this at the instant at which a transaction is committed. */
  committed({ chunks }: Transaction): void {
    this.publish(() => ({
      chunks: Array.from(chunks, ([key, { before, voxels }]) => [
        key,
        toBase64(encodeChunkEdit(key, before, { voxels }).block),
      ]),
    }));
  }

  snapshot(): Promise<Delta> {
    return this.log.inTurn(() => {
      const { chunks, doors, materials } = this.state;
      const withoutLight = (block: Uint8Array): Uint8Array =>
        packBlock(encodeChunk(decodeChunk(block, materials.length + 1, false)));
      const edited = chunks.encodeEdits().filter(({ hasVoxels }) => hasVoxels);
      return {
        ...this.header(),
        isSnapshot: true,
        chunks: edited.map(({ key, block }) => [key, toBase64(withoutLight(block))]),
        doors: doors.changes(),
      };
    });
  }

  /** The order is checked in the delta's own turn, so that none is applied after an earlier one has failed. */
  apply(delta: Delta): Promise<void> {
    const { source, sequence, isSnapshot, edit, doors } = readDelta(delta, this.state.source.description);
    return this.log.appendImport(edit, async (applyVoxels) => {
      if (!isSnapshot) this.checkOrder(source, sequence);
      for (const { name, open, doors: given } of doors) {
        const exists = given?.length ?? (isSnapshot ? this.state.doors.baked(name).length : this.state.doors.has(name));
        if (open !== undefined && !exists) throw outOfStep(`The level has no door named ${JSON.stringify(name)}`);
      }
      // No delta can follow a snapshot that has failed part way.
      if (isSnapshot) this.applied = { sequence: -1 };
      await applyVoxels();
      for (const change of isSnapshot ? this.replacingDoors(doors) : doors) this.changeDoor(change);
      this.applied = { source, sequence };
    });
  }

  private header(): Delta {
    return { level: this.level.id, source: this.source, sequence: this.sequence };
  }

  /** Listeners are called in a microtask, so that they all hear deltas in order even if one of them moves a door. */
  private publish(changes: () => Pick<Delta, 'chunks' | 'doors'>): void {
    this.sequence++;
    const header = this.header();
    queueMicrotask(() => {
      if (this.level.hasListeners('delta')) this.level.emit('delta', { ...header, ...changes() });
    });
  }

  private checkOrder(source: string, sequence: number): void {
    const { source: lastSource = source, sequence: last } = this.applied;
    if (last < 0) throw outOfStep('The last snapshot was not applied in full');
    if (source !== lastSource) throw outOfStep('The delta comes from another source than the last one');
    if (sequence <= last) throw new VoxleafError('input', `Delta ${sequence} has already been applied`);
    if (sequence > last + 1) throw outOfStep(`Delta ${sequence} is out of order, since ${last + 1} comes next`);
  }

  /** Adds to a snapshot's doors the changes that put all others back as they were baked. */
  private replacingDoors(changes: DoorChange[]): DoorChange[] {
    const { doors } = this.state;
    const given = new Map(changes.map((change) => [change.name, change]));
    const names = new Set([...doors.changes().map(({ name }) => name), ...given.keys()]);
    return Array.from(names, (name) => ({
      name,
      open: given.get(name)?.open ?? doors.openAtStart.has(name),
      doors: given.get(name)?.doors ?? doors.baked(name),
    }));
  }

  private changeDoor({ name, open, doors }: DoorChange): void {
    const { level, state } = this;
    if (doors && !areSameDoors(doors, state.doors.has(name) ? state.doors.named(name) : []))
      level.replaceDoors(name, doors);
    if (open !== undefined && state.doors.has(name)) level.setDoor(name, open);
  }
}

const outOfStep = (problem: string): VoxleafError => new VoxleafError('input', `${problem}: apply a snapshot`);
