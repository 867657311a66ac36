import type { WalkInput, WalkIntent } from 'voxleaf/three';
import { el } from './dom.js';

/** Buttons for what a keyboard and mouse do. The walker reads the two that are held down to rise and sink. */
export class TouchControls implements WalkInput {
  readonly element: HTMLElement;
  private up = 0;

  constructor(actions: Record<string, () => unknown>) {
    const held = Object.entries({ Up: 1, Down: -1 }).map(([label, up]) => {
      const button = touchButton(label, () => (this.up = up));
      button.addEventListener('lostpointercapture', () => (this.up = 0));
      return button;
    });
    const buttons = Object.entries(actions).map(([label, act]) => touchButton(label, act));
    this.element = el('div', 'touch-controls for-touch', ...buttons, ...held);
  }

  read(intent: WalkIntent): void {
    intent.up += this.up;
  }
}

/** It acts as soon as it is touched, because browsers send no click while another finger is down. */
export function touchButton(label: string, act: () => unknown): HTMLButtonElement {
  const button = el('button', '', label);
  button.tabIndex = -1;
  button.addEventListener('pointerdown', (event) => {
    // A button that took the focus would swallow the walking keys.
    event.preventDefault();
    button.setPointerCapture(event.pointerId);
    act();
  });
  return button;
}

/** Keeps `data-input` on the page's root at `touch` or `keys`, so that the style sheet shows prompts for that one. */
export function followInputKind(signal: AbortSignal): void {
  const use = (isTouch: boolean): void => void (document.documentElement.dataset.input = isTouch ? 'touch' : 'keys');
  if (!document.documentElement.dataset.input) use(matchMedia('(pointer: coarse)').matches);
  addEventListener('pointerdown', ({ pointerType }) => use(pointerType !== 'mouse'), { signal, capture: true });
  addEventListener('keydown', () => use(false), { signal, capture: true });
}

export const isTouchInUse = (): boolean => document.documentElement.dataset.input === 'touch';
