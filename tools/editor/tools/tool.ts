import type { Box } from 'voxleaf';
import type { Ray, VoxelHit } from '../model/pick.js';

export interface Pointer {
  ray: Ray;
  hit: VoxelHit | undefined;
  shift: boolean;
}

/** The outline of what a click or a drag would do. */
export interface Preview {
  box: Box;
  /** Whether its size is shown. */
  isMeasured?: boolean;
  /** Why it would be refused. */
  refusal?: string;
}

export interface Drag {
  move(pointer: Pointer): Preview | undefined;
  end(pointer: Pointer): unknown;
}

/** What the left button does in the picture. What it throws is shown to the user. */
export interface Tool {
  label: string;
  key: string;
  /** The SVG path of its icon, on a 16 by 16 grid. */
  icon: string;
  /** What to do next, for the status line. */
  hint(): string;
  click(pointer: Pointer): unknown;
  hover?(pointer: Pointer): Preview | undefined;
  /** Returns a drag to keep the press from turning the camera. A press that does not move is still a click. */
  press?(pointer: Pointer): Drag | undefined;
  /** Abandons a half-finished action, and returns whether there was one. */
  cancel?(): boolean;
  begin?(): unknown;
  /** Controls that are shown over the picture. */
  options?: HTMLElement;
  showsHandles?: boolean;
}

/** Why a box that would overlap an authored leaf is refused. */
export const overlapWith = (name: string | undefined): string | undefined => name && `That would overlap "${name}".`;
