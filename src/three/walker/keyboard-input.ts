import { TURN_RATE, type WalkInput, type WalkIntent } from './intent.js';

// Codes name places on the keyboard, so WASD is ZQSD on a French one.
const KEYS = {
  forward: ['KeyW', 'ArrowUp'],
  back: ['KeyS', 'ArrowDown'],
  left: ['KeyA'],
  right: ['KeyD'],
  turnLeft: ['ArrowLeft'],
  turnRight: ['ArrowRight'],
  up: ['Space'],
  down: ['KeyC'],
  sprint: ['ShiftLeft', 'ShiftRight'],
};
const BOUND = new Set(Object.values(KEYS).flat());

/** Whether a key press is meant for a form control on the page, and not for the game. */
export const isForControl = ({ target }: KeyboardEvent): boolean =>
  target instanceof HTMLElement && (target.isContentEditable || target.matches('input, select, textarea, button'));

export class KeyboardInput implements WalkInput {
  private readonly held = new Set<string>();
  /** The keys pressed since the last frame, so that a tap between two slow frames still counts. */
  private readonly tapped = new Set<string>();

  constructor(page: Window, signal: AbortSignal) {
    page.addEventListener('keydown', (event) => this.press(event), { signal });
    page.addEventListener('keyup', (event) => this.held.delete(event.code), { signal, capture: true });
    // A key released in another window is never reported here.
    page.addEventListener('blur', () => this.held.clear(), { signal });
  }

  read(intent: WalkIntent, seconds: number): void {
    const down = (codes: string[]): number =>
      Number(codes.some((code) => this.held.has(code) || this.tapped.has(code)));
    intent.forward += down(KEYS.forward) - down(KEYS.back);
    intent.right += down(KEYS.right) - down(KEYS.left);
    intent.up += down(KEYS.up) - down(KEYS.down);
    intent.turn += (down(KEYS.turnLeft) - down(KEYS.turnRight)) * TURN_RATE * seconds;
    intent.sprint ||= down(KEYS.sprint) > 0;
    this.tapped.clear();
  }

  private press(event: KeyboardEvent): void {
    if (!BOUND.has(event.code) || event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
    event.preventDefault();
    this.held.add(event.code);
    this.tapped.add(event.code);
  }
}
