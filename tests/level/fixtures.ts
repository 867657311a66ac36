import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import {
  type Box,
  type EditStore,
  type Level,
  type OpenOptions,
  type PackInput,
  openLevel,
} from '../../src/level/index.js';
import { modelFromPlan } from '../support/levels.js';

/** The kitchen and the hall share a doorway at x = 20 to 22, z = 6 to 8. The cellar and the vault are sealed. */
export const house = () =>
  modelFromPlan(
    `
    ##########################################
    #         #         #          #         #
    #         #         #          #         #
    #    k         h    #     c    #    v    #
    #         #         #          #         #
    #    *    #         #          #         #
    #         #         #          #         #
    ##########################################`,
    { scale: 2, height: 6 },
  );

export const DOORWAY: Box = { min: [20, 1, 6], max: [22, 7, 8] };

/** Through the wall between the hall and the cellar. */
export const BREACH: Box = { min: [40, 1, 6], max: [42, 4, 8] };

/** The rooms of the house as authored leaves, so that no test depends on the partition. */
export const ROOMS = Object.entries({ kitchen: [0, 21], hall: [21, 41], cellar: [41, 63], vault: [63, 84] }).map(
  ([name, [from, to]]): Box & { name: string } => ({ name, min: [from, 0, 0], max: [to, 8, 16] }),
);

export const [KITCHEN, HALL, CELLAR, VAULT] = [0, 1, 2, 3];

/** A level that is disposed when the test ends. */
export async function open(input: PackInput, options?: OpenOptions) {
  const level = await openLevel(input, options);
  onTestFinished(() => level.dispose());
  return level;
}

export function errorsOf(level: Level) {
  const errors: Error[] = [];
  level.on('error', (error) => errors.push(error));
  return errors;
}

/** Patient enough for a busy machine. */
export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 30_000 });

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'voxleaf-level-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Far quicker than `toEqual` on large arrays: the first index at which they differ, or -1. */
export const firstDifference = (a: Uint16Array, b: Uint16Array) =>
  a.length === b.length ? a.findIndex((value, i) => value !== b[i]) : 0;

export const allRows = (level: Level) =>
  Promise.all(Array.from({ length: level.leafCount }, (_, leaf) => level.visibleFrom(leaf)));

/** A store in the shape that a game may write for itself, whose `remove` takes only the slot. */
export function memoryStore(files = new Map<string, Uint8Array>()): EditStore {
  return {
    name: 'memory',
    list: async () => new Map(files),
    remove: async (slot) => void files.delete(slot),
    write: async (slot, file, mayReplace) =>
      (!files.has(slot) || mayReplace(files.get(slot)!)) && Boolean(files.set(slot, file)),
  };
}
