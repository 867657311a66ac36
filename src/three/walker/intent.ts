/** What the player asks for in one frame. Each input device adds its share. */
export interface WalkIntent {
  /** `forward` and `right` run from -1 to 1. */
  forward: number;
  right: number;
  /** Above 0 jumps. In flight, -1 to 1 sinks or rises. */
  up: number;
  sprint: boolean;
  /** Radians to turn left, and to look up. */
  turn: number;
  tilt: number;
}

export const NO_INTENT: Readonly<WalkIntent> = { forward: 0, right: 0, up: 0, sprint: false, turn: 0, tilt: 0 };

/** An input device. Games can add their own to `Walker.inputs`. */
export interface WalkInput {
  /** Adds what happened over the last `seconds`. */
  read(intent: WalkIntent, seconds: number): void;
}

/** How fast keys and sticks turn the view, in radians a second. */
export const TURN_RATE = 2.4;
