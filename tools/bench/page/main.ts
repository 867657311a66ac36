import { memory } from './memory.js';
import { rendererName } from './screen.js';
import { sideBySide } from './side-by-side.js';
import { arrive, walk } from './walk.js';

const bench = { rendererName, sideBySide, arrive, walk, memory };

/** What the benchmark calls in its page. */
export type BenchPage = typeof bench;

Object.assign(window, { bench });
