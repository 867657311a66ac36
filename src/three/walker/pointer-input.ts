import type { WalkInput, WalkIntent } from './intent.js';

// Radians for each CSS pixel.
const MOUSE_RATE = 0.0022;
const TOUCH_RATE = 0.005;
/** The pixels that a thumb travels for full speed. Twice as far sprints. */
const STICK_RADIUS = 48;
const TAP_SLOP = 8;

interface Touch {
  moves: boolean;
  startX: number;
  startY: number;
  x: number;
  y: number;
  dragged: boolean;
}

/**
 * A click locks the pointer, and then the mouse looks around. On a touch screen the left half is a stick that centres
 * where the thumb lands; on the right half a drag looks around and a tap jumps.
 */
export class PointerInput implements WalkInput {
  private readonly element: HTMLElement;
  private readonly touches = new Map<number, Touch>();
  private turn = 0;
  private tilt = 0;
  private tapped = false;

  constructor(element: HTMLElement, signal: AbortSignal) {
    this.element = element;
    const { touchAction } = element.style;
    element.style.touchAction = 'none';
    element.addEventListener('pointerdown', (event) => this.press(event), { signal });
    element.addEventListener('pointermove', (event) => this.move(event), { signal });
    element.addEventListener('pointerup', (event) => this.lift(event), { signal });
    element.addEventListener('pointercancel', (event) => this.touches.delete(event.pointerId), { signal });
    signal.addEventListener('abort', () => {
      element.style.touchAction = touchAction;
      if (this.locked) element.ownerDocument.exitPointerLock();
    });
  }

  get locked(): boolean {
    return this.element.ownerDocument.pointerLockElement === this.element;
  }

  read(intent: WalkIntent): void {
    intent.turn += this.turn;
    intent.tilt += this.tilt;
    intent.up += Number(this.tapped);
    this.turn = this.tilt = 0;
    this.tapped = false;
    for (const touch of this.touches.values()) {
      if (!touch.moves) continue;
      const [right, forward] = [(touch.x - touch.startX) / STICK_RADIUS, (touch.startY - touch.y) / STICK_RADIUS];
      const push = Math.hypot(right, forward);
      intent.right += right / Math.max(1, push);
      intent.forward += forward / Math.max(1, push);
      intent.sprint ||= push > 2;
    }
  }

  private press({ pointerType, pointerId, button, clientX: x, clientY: y }: PointerEvent): void {
    if (pointerType === 'mouse') {
      // Browsers refuse for a moment after Escape, and always in some frames. Dragging still looks around then.
      if (button === 0 && !this.locked) this.element.requestPointerLock()?.catch(() => {});
      return;
    }
    const { left, width } = this.element.getBoundingClientRect();
    this.touches.set(pointerId, { moves: x < left + width / 2, startX: x, startY: y, x, y, dragged: false });
  }

  private move(event: PointerEvent): void {
    const touch = this.touches.get(event.pointerId);
    if (touch) {
      if (!touch.moves) this.look((event.clientX - touch.x) * TOUCH_RATE, (event.clientY - touch.y) * TOUCH_RATE);
      touch.x = event.clientX;
      touch.y = event.clientY;
      touch.dragged ||= Math.hypot(touch.x - touch.startX, touch.y - touch.startY) > TAP_SLOP;
    } else if (this.locked || event.buttons === 1)
      this.look(event.movementX * MOUSE_RATE, event.movementY * MOUSE_RATE);
  }

  private lift({ pointerId }: PointerEvent): void {
    const touch = this.touches.get(pointerId);
    if (touch && !touch.moves && !touch.dragged) this.tapped = true;
    this.touches.delete(pointerId);
  }

  private look(right: number, down: number): void {
    this.turn -= right;
    this.tilt -= down;
  }
}
