import type { WorldSettings } from '../world-settings.js';
import type { Cluster } from './clusters.js';
import { nearestFirst } from './nearest.js';
import type { Residency } from './residency.js';

/** What is no longer wanted may fill this much of the budget. The rest is room for what is wanted next. */
const SPARE_SHARE = 0.75;

/** Spreads the work when a whole region ages at once. */
const MAX_AGED = 128;

/**
 * The nearest clusters that fit in a budget. A cluster remembers its size when it unloads, so one that does not
 * fit is not loaded again and again.
 */
export function withinBudget(clusters: Cluster[], budget: number): Cluster[] {
  if (clusters.reduce((sum, { bytes }) => sum + bytes, 0) <= budget) return clusters;
  let bytes = 0;
  return clusters.sort(nearestFirst).filter((cluster) => (bytes += cluster.bytes) <= budget);
}

/** Unloads what was not wanted at `now`, least recently wanted first: late, unless memory is short. */
export function evict(residency: Residency, { memoryBudget, unloadDelay }: WorldSettings, now: number): void {
  const isShort = (): boolean => residency.bytes > SPARE_SHARE * memoryBudget;
  const isAged = ({ wantedAt }: Cluster): boolean => now - wantedAt > unloadDelay;
  const spare = [...residency.clusters].filter((cluster) => cluster.wantedAt < now && (isShort() || isAged(cluster)));
  let aged = 0;
  for (const cluster of spare.sort((a, b) => a.wantedAt - b.wantedAt || Number(a.head) - Number(b.head))) {
    if (!isShort() && !(isAged(cluster) && aged++ < MAX_AGED)) break;
    residency.unload(cluster);
  }
}
