export type { VisibleLeaves as Seen } from '../stream/visible-leaves.js';
export type WorldPart = object;
