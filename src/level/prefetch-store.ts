import type { PrefetchTable } from '../pack/pack-index.js';
import { PvsStore } from './pvs-store.js';
import type { LevelSource } from './source/level-source.js';

const PAGE_BYTES = 2 * 2 ** 20;

/** The sets of leaves that a pack stores for streaming. A store is undefined where the source has no such table. */
export type PrefetchStores = Record<PrefetchTable, PvsStore | undefined>;

export function prefetchStores(source: LevelSource): PrefetchStores {
  const storeOf = (table: PrefetchTable): PvsStore | undefined => {
    const readPvsPage = source.prefetchPages?.(table);
    return readPvsPage && new PvsStore({ name: source.name, tree: source.tree, readPvsPage }, PAGE_BYTES);
  };
  return { neighbours: storeOf('neighbours'), closedPvs: storeOf('closedPvs') };
}
