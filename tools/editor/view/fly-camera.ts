import { MathUtils, PerspectiveCamera, Vector3 } from 'three';
import type { Vec3 } from 'voxleaf';
import { isForControl } from 'voxleaf/three';

/** The camera turns this many radians for each CSS pixel dragged. */
const TURN_RATE = 0.004;
/** The flying speed, in body heights a second. */
const SPEED = 3;
const SPRINT = 3;
const MOVES: Record<string, Vec3> = {
  KeyW: [0, 0, -1],
  KeyS: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
};

const step = new Vector3();

/** A first-person camera that passes through walls, and leaves the pointer free for the tools. */
export class FlyCamera {
  readonly camera = new PerspectiveCamera(70);
  enabled = false;
  bodyHeight = 1;
  private readonly held = new Set<string>();
  private sprints = false;

  constructor(element: HTMLElement, signal: AbortSignal) {
    this.camera.rotation.order = 'YXZ';
    const onKey = (event: KeyboardEvent): void => {
      this.sprints = event.shiftKey;
      const isDown = event.type === 'keydown' && !event.ctrlKey && !event.metaKey && !isForControl(event);
      if (isDown && event.code in MOVES) this.held.add(event.code);
      else this.held.delete(event.code);
    };
    addEventListener('keydown', onKey, { signal });
    addEventListener('keyup', onKey, { signal });
    addEventListener('blur', () => this.held.clear(), { signal });
    element.addEventListener('pointerdown', ({ pointerId }) => this.enabled && element.setPointerCapture(pointerId), {
      signal,
    });
    element.addEventListener(
      'pointermove',
      (event) => this.enabled && element.hasPointerCapture(event.pointerId) && this.turn(event),
      { signal },
    );
    element.addEventListener('wheel', ({ deltaY }) => this.enabled && this.move([0, 0, Math.sign(deltaY)], 0.5), {
      signal,
      passive: true,
    });
  }

  get yaw(): number {
    return this.camera.rotation.y;
  }

  place(eye: Vec3, yaw: number, pitch = 0): void {
    this.camera.position.fromArray(eye);
    this.camera.rotation.set(pitch, yaw, 0);
  }

  update(seconds: number): void {
    if (this.enabled)
      for (const code of this.held) this.move(MOVES[code], SPEED * seconds * (this.sprints ? SPRINT : 1));
  }

  private move(direction: Vec3, heights: number): void {
    this.camera.position.addScaledVector(
      step.fromArray(direction).applyAxisAngle(this.camera.up, this.yaw),
      heights * this.bodyHeight,
    );
  }

  private turn({ movementX, movementY }: PointerEvent): void {
    const { rotation } = this.camera;
    rotation.y -= movementX * TURN_RATE;
    rotation.x = MathUtils.clamp(rotation.x - movementY * TURN_RATE, -1.55, 1.55);
  }
}
