import {
  MOUSE,
  MathUtils,
  OrthographicCamera,
  PerspectiveCamera,
  type Ray,
  Raycaster,
  Spherical,
  Vector2,
  Vector3,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { type Box, type Vec3, boxSize } from 'voxleaf';
import { centreOf } from '../model/items.js';
import { observe } from '../signals.js';
import { FlyCamera } from './fly-camera.js';

export type ViewKind = 'orbit' | 'plan' | 'inside';

const FIELD_OF_VIEW = 40;
const FIRST_ANGLE = new Spherical(1, 0.72, 0.45);
/** The plan's camera is this far above its target, which is more than the height of any level. */
const PLAN_HEIGHT = 5000;

const raycaster = new Raycaster();
const point = new Vector3();

/** The three ways to look at a level, and their controls. */
export class Cameras {
  readonly fly: FlyCamera;
  /** Change it with `switchTo`. */
  kind: ViewKind = 'orbit';
  private readonly orbit: OrbitControls<PerspectiveCamera>;
  private readonly plan: OrbitControls<OrthographicCamera>;

  constructor(
    private readonly element: HTMLElement,
    signal: AbortSignal,
  ) {
    this.orbit = new OrbitControls(new PerspectiveCamera(FIELD_OF_VIEW), element);
    this.orbit.object.position.setFromSpherical(FIRST_ANGLE);
    this.orbit.mouseButtons.MIDDLE = MOUSE.ROTATE;
    this.orbit.minDistance = 1;
    this.plan = new OrbitControls(new OrthographicCamera(-1, 1, 1, -1, 1, 2 * PLAN_HEIGHT), element);
    this.plan.mouseButtons = { LEFT: MOUSE.PAN, MIDDLE: MOUSE.PAN, RIGHT: MOUSE.PAN };
    this.plan.enableRotate = false;
    for (const controls of [this.orbit, this.plan]) {
      // Panning keeps the target at the same height.
      controls.screenSpacePanning = false;
      controls.zoomToCursor = true;
      controls.zoomSpeed = 2;
      signal.addEventListener('abort', () => controls.dispose());
    }
    this.plan.screenSpacePanning = true;
    this.fly = new FlyCamera(element, signal);
    this.enabled = true;
    observe(this, 'kind');
  }

  /** The new view looks at the same point as the old one. */
  switchTo(kind: ViewKind): void {
    const { focus, kind: view, orbit, plan } = this;
    const halfHeight = view === 'plan' ? 1 / plan.object.zoom : orbit.getDistance() * this.slope;
    this.kind = kind;
    this.enabled = true;
    if (kind !== 'inside') this.lookAt(focus, halfHeight);
  }

  set enabled(enabled: boolean) {
    this.orbit.enabled = enabled && this.kind === 'orbit';
    this.plan.enabled = enabled && this.kind === 'plan';
    this.fly.enabled = enabled && this.kind === 'inside';
  }

  get camera(): PerspectiveCamera | OrthographicCamera {
    return this.kind === 'inside' ? this.fly.camera : this[this.kind].object;
  }

  /** The point that the view orbits, or the eye in first person. */
  get focus(): Vec3 {
    return (this.kind === 'inside' ? this.fly.camera.position : this[this.kind].target).toArray();
  }

  /** The direction that the view faces, as an angle about +Y from -Z. */
  get yaw(): number {
    return { inside: this.fly.yaw, orbit: this.orbit.getAzimuthalAngle(), plan: 0 }[this.kind];
  }

  /** Fills the view with a box. */
  frame(box: Box): void {
    const [width, height, depth] = boxSize(box);
    const halfHeight =
      this.kind === 'plan'
        ? 0.56 * Math.max(width / this.aspect, depth)
        : (0.52 * Math.hypot(width, height, depth)) / Math.min(1, this.aspect);
    this.lookAt(centreOf(box), halfHeight);
  }

  /** Call it once a frame. Nothing that is drawn lies further than `reach` from the focus. */
  update(seconds: number, reach: number): void {
    const { camera, aspect } = this;
    this.fly.update(seconds);
    if (camera instanceof OrthographicCamera) [camera.left, camera.right] = [-aspect, aspect];
    else {
      const distance = this.kind === 'orbit' ? this.orbit.getDistance() : 0;
      Object.assign(camera, { aspect, near: Math.max(0.1, distance / 50), far: distance + reach });
    }
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  rayAt({ clientX, clientY }: MouseEvent): Ray {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    this.camera.updateMatrixWorld();
    raycaster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return raycaster.ray.clone();
  }

  /** Projects a point to pixels in the element. Returns undefined if it is out of view. */
  project(position: Vec3): Vector2 | undefined {
    const { x, y, z } = point.fromArray(position).project(this.camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return undefined;
    return new Vector2((1 + x) * this.element.clientWidth, (1 - y) * this.element.clientHeight).divideScalar(2);
  }

  /** How large a voxel at a point is on the screen. */
  pixelsPerVoxel(position: Vec3): number {
    const { camera, kind: view } = this;
    const distance = view === 'plan' ? 1 : camera.position.distanceTo(point.fromArray(position));
    return (camera.projectionMatrix.elements[5] * this.element.clientHeight) / 2 / distance;
  }

  private get aspect(): number {
    return Math.max(1, this.element.clientWidth) / Math.max(1, this.element.clientHeight);
  }

  private get slope(): number {
    return Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
  }

  private lookAt(target: Vec3, halfHeight: number): void {
    const { orbit, plan } = this;
    const offset = orbit.object.position
      .clone()
      .sub(orbit.target)
      .setLength(halfHeight / this.slope);
    orbit.object.position.copy(orbit.target.fromArray(target)).add(offset);
    plan.object.position.copy(plan.target.fromArray(target)).y += PLAN_HEIGHT;
    plan.object.zoom = 1 / halfHeight;
    orbit.update();
    plan.update();
  }
}
