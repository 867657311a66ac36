import { expect, onTestFinished, test, vi } from 'vitest';
import { Trickle } from '../../../src/three/furnish/trickle.js';

test('waiters go through in order, one after each pause, until all are let through', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const trickle = new Trickle(10);
  const through: number[] = [];
  const after = async (milliseconds: number) => {
    await vi.advanceTimersByTimeAsync(milliseconds);
    return [...through];
  };
  for (const waiter of [0, 1, 2, 3]) void trickle.wait().then(() => through.push(waiter));
  expect([await after(9), await after(1), await after(10)]).toEqual([[], [0], [0, 1]]);
  trickle.flush();
  expect([await after(0), vi.getTimerCount()]).toEqual([[0, 1, 2, 3], 0]);
  void trickle.wait().then(() => through.push(4));
  expect([await after(10), vi.getTimerCount()]).toEqual([[0, 1, 2, 3, 4], 0]);
});
