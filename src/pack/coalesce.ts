import type { BlockRef } from './block.js';

/** Two blocks share a range if the gap between them is at most this long, since it costs less than a second request. */
const MAX_GAP = 4096;

/** A longer range would keep its first blocks waiting, and would be costly to repeat. */
const MAX_RANGE = 512 * 1024;

/** The blocks to fetch in one range with `first`, which is among `wanted`, in the order of the file. */
export function coalesce<Block extends BlockRef>(first: Block, wanted: Iterable<Block>): Block[] {
  const near = [...wanted].filter(({ offset }) => Math.abs(offset - first.offset) <= MAX_RANGE);
  near.sort((a, b) => a.offset - b.offset);
  const joins = (low: number, high: number, gapAfter: number): boolean =>
    low >= 0 &&
    high < near.length &&
    near[gapAfter + 1].offset - endOf(near[gapAfter]) <= MAX_GAP &&
    endOf(near[high]) - near[low].offset <= MAX_RANGE;
  let low = near.indexOf(first);
  let high = low;
  while (joins(low, high + 1, high)) high++;
  while (joins(low - 1, high, low - 1)) low--;
  return near.slice(low, high + 1);
}

export const endOf = ({ offset, length }: BlockRef): number => offset + length;
