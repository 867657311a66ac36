import { fileURLToPath } from 'node:url';
import type { Alias } from 'vite';

const SOURCES = fileURLToPath(new URL('../../src', import.meta.url));

/** Resolves the package's entries to their sources. A mode such as `three-r186` names the package to use as three. */
export const aliasesFor = (mode: string): Alias[] => [
  { find: /^voxleaf$/, replacement: `${SOURCES}/level/index.ts` },
  { find: /^voxleaf\/(\w+)$/, replacement: `${SOURCES}/$1/index.ts` },
  ...(mode.startsWith('three-') ? [{ find: 'three', replacement: mode }] : []),
];
