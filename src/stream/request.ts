import type { Cell } from './cell.js';

/**
 * The priorities of the queue, from the highest, and the budgets that each obeys.
 *
 * | Priority  | The cells are                             | `loadsPerFrame` | `prefetchTime` |
 * | --------- | ----------------------------------------- | --------------- | -------------- |
 * | `awaited` | awaited by a promise, as in `world.ready` |                 |                |
 * | `visible` | holes in the last frame                   | yes             |                |
 * | `turning` | visible if a camera merely turns          | yes             |                |
 * | `moving`  | visible only after a camera has moved     | yes             | yes            |
 */
export const PRIORITIES = ['awaited', 'visible', 'turning', 'moving'] as const;

export type Priority = (typeof PRIORITIES)[number];

/** Asks for cells to become resident. */
export interface CellRequest {
  /** The cells that are still to come, nearest first. The scheduler removes each as it becomes resident. */
  readonly cells: Set<Cell>;
  /** No more of the cells are started once this many bytes are resident. */
  readonly byteLimit: number;
  /** Called after a cell has left the set, because it is resident or because it will not be started. */
  onDone?(cell: Cell): void;
  /** Called when one of the cells fails to load. */
  onError?(error: unknown): void;
}

export const requestFor = (cells: readonly Cell[], byteLimit: number): CellRequest => ({
  cells: new Set(cells.filter((cell) => !cell.isResident)),
  byteLimit,
});
