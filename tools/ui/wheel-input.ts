import { MathUtils } from 'three';
import type { WalkInput } from 'voxleaf/three';

/** A notch of the wheel, which is about 100 pixels, walks for a fifth of a second. */
const SECONDS_PER_PIXEL = 0.002;
const MOST_SECONDS = 0.6;

/** Walks forwards and backwards as the mouse wheel turns. */
export function wheelInput(element: HTMLElement, signal: AbortSignal): WalkInput {
  /** The seconds of walking that are left, negative for backwards. */
  let left = 0;
  const turn = ({ deltaY }: WheelEvent): void => {
    left = MathUtils.clamp(left - deltaY * SECONDS_PER_PIXEL, -MOST_SECONDS, MOST_SECONDS);
  };
  element.addEventListener('wheel', turn, { signal, passive: true });
  return {
    read(intent, seconds) {
      intent.forward += Math.sign(left);
      left -= MathUtils.clamp(left, -seconds, seconds);
    },
  };
}
