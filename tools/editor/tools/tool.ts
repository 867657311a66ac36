import type { Ray } from 'three';
import type { Box } from 'voxleaf';
import type { State } from '../model/items.js';
import type { VoxelHit } from '../model/pick.js';

export interface Pointer {
  ray: Ray;
  hit: VoxelHit | undefined;
  shift: boolean;
}

/** What a click or a drag would do. The same plan is shown as a preview and then carried out. */
export interface Plan {
  /** The document's next state. If its file differs, it becomes a step in the undo history, called `label`. */
  state?: State;
  label?: string;
  /** The outline to show. By default it is the box of what `state` selects. */
  box?: Box;
  /** Why the plan cannot be carried out. */
  refusal?: string;
  /** Runs after `state` has been applied. */
  run?: () => unknown;
}

export type Planner = (pointer: Pointer) => Plan | undefined;

/** What the left button does in the viewport. */
export interface Tool {
  label: string;
  key: string;
  /** The SVG path of its icon, on a 16 by 16 grid. */
  icon: string;
  /** What to do next, for the status line. */
  hint(): string;
  plan: Planner;
  /** Returns the planner of a drag, which keeps the press from turning the camera. A press that stays still is a click. */
  press?(pointer: Pointer): Planner | undefined;
  /** Abandons a half-finished action, and returns whether there was one. */
  cancel?(): boolean;
  /** Called when the tool is chosen. */
  begin?(): unknown;
  /** Controls that are shown over the viewport. */
  options?: HTMLElement;
  showsHandles?: boolean;
  /** Whether a double click counts as two clicks. By default its second click is ignored. */
  repeats?: boolean;
}
