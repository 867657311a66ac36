import { TURN_RATE, type WalkInput, type WalkIntent } from './intent.js';

// Buttons of the standard mapping.
const BOTTOM_FACE = 0;
const RIGHT_FACE = 1;
const LEFT_STICK = 10;
/** Worn sticks rest this far off centre. */
const DEAD_ZONE = 0.15;

const stick = (value: number): number =>
  (Math.sign(value) * Math.max(0, Math.abs(value) - DEAD_ZONE)) / (1 - DEAD_ZONE);

/** The left stick moves and sprints when pressed, the right one looks, A jumps or rises, and B sinks. */
export class GamepadInput implements WalkInput {
  private readonly source: Pick<Navigator, 'getGamepads'>;

  constructor(source: Pick<Navigator, 'getGamepads'>) {
    this.source = source;
  }

  read(intent: WalkIntent, seconds: number): void {
    for (const pad of this.gamepads()) {
      // The axes of other devices, such as pedals, may rest at -1.
      if (pad?.mapping !== 'standard') continue;
      intent.right += stick(pad.axes[0]);
      intent.forward -= stick(pad.axes[1]);
      intent.turn -= stick(pad.axes[2]) * TURN_RATE * seconds;
      intent.tilt -= stick(pad.axes[3]) * TURN_RATE * seconds;
      intent.up += Number(pad.buttons[BOTTOM_FACE].pressed) - Number(pad.buttons[RIGHT_FACE].pressed);
      intent.sprint ||= pad.buttons[LEFT_STICK].pressed;
    }
  }

  /** A permissions policy makes `getGamepads` throw, and a page that is not a secure context may lack it. */
  private gamepads(): (Gamepad | null)[] {
    try {
      return this.source.getGamepads();
    } catch {
      return [];
    }
  }
}
