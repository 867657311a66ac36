import { memory } from './memory.js';
import { rendererName } from './timed-renderer.js';
import { sideBySide } from './side-by-side.js';
import { firstFrame, openWorld, walk } from './walk.js';

const bench = { rendererName, sideBySide, firstFrame, openWorld, walk, memory };

/** The benchmark calls these functions in its page. */
export type BenchPage = typeof bench;

Object.assign(window, { bench });
