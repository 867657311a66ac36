import { AXES, type Box, type Vec3, vec3 } from '../../voxels/box.js';
import { SKIN } from '../../voxels/collision.js';
import type { Collider } from './collider.js';
import type { WalkIntent } from './intent.js';

/** `fly` has no gravity. `ghost` also passes through everything. */
export type MoveMode = 'walk' | 'fly' | 'ghost';

// Lengths are in body heights and times in seconds, so that a level feels the same at any scale.
export const BODY_WIDTH = 1 / 3;
const HALF_WIDTH = BODY_WIDTH / 2;
const EYE_HEIGHT = 0.9;
const WALK_SPEED = 2.4;
const FLY_SPEED = 6;
const SPRINT_FACTOR = 1.9;
const GRAVITY = 15;
const JUMP_SPEED = Math.sqrt(2 * GRAVITY * 0.72);
const FALL_SPEED = 30;
// The rates at which speed follows the intent, and at which the eye catches up after a step.
const GRIP = 14;
const AIR_GRIP = 5;
const EYE_CATCH_UP = 12;

const LONGEST_STEP = 1 / 60;
/** A longer frame is a stall, and is simulated for only this long. */
const LONGEST_FRAME = 0.25;

/** The directions in which a body that is stuck in something solid looks for free space. */
const ESCAPES: Vec3[] = [
  [0, 1, 0],
  [1, 0, 0],
  [-1, 0, 0],
  [0, 0, 1],
  [0, 0, -1],
  [1, 0, 1],
  [-1, 0, 1],
  [1, 0, -1],
  [-1, 0, -1],
];

/** An upright box that walks, jumps and flies, in the level's coordinates. It needs no DOM and no three. */
export class Body {
  /** The position of the feet. */
  readonly position: Vec3 = [0, 0, 0];
  readonly velocity: Vec3 = [0, 0, 0];
  /** Radians about +Y; 0 looks along -Z. */
  yaw = 0;
  /** Radians above the horizon. */
  pitch = 0;
  /** The wanted height, in voxels. The body shrinks to it at once, and grows to it as far as there is room. */
  height: number;
  mode: MoveMode = 'walk';
  /** Scales walking and flying speeds. */
  speed = 1;
  grounded = false;
  /** Whether the last frame was held up by something that is not loaded yet. */
  waiting = false;
  protected readonly collider: Collider;
  /** The actual height, which is less than `height` while there is no room to grow. */
  private size: number;
  /** How far the eye trails below its place, which smooths a step up. */
  private eyeLag = 0;
  /** The last position that is known to be free. It needs no new test until the collider's version changes. */
  private swept: { position: Vec3; version: number } | undefined;

  constructor(collider: Collider, height: number) {
    this.collider = collider;
    this.height = this.size = height;
  }

  get box(): Box {
    return bodyBox(this.position, this.size);
  }

  get eye(): Vec3 {
    const [x, y, z] = this.position;
    return [x, y + EYE_HEIGHT * this.size - this.eyeLag, z];
  }

  /** @internal Nothing solid is closer to the eye than this. */
  get eyeClearance(): number {
    return (1 - EYE_HEIGHT) * this.size;
  }

  /** Moves the feet at once. From inside something solid, the body goes on to the nearest free place. */
  teleport(position: Readonly<Vec3>): void {
    Object.assign(this.position, position);
    this.velocity.fill(0);
    this.size = this.height;
    this.eyeLag = 0;
    this.grounded = false;
    this.swept = undefined;
  }

  teleportEye([x, y, z]: Readonly<Vec3>): void {
    this.teleport([x, y - EYE_HEIGHT * this.height, z]);
  }

  lookAt(target: Readonly<Vec3>): void {
    const { eye } = this;
    const [dx, dy, dz] = vec3((axis) => target[axis] - eye[axis]);
    this.yaw = Math.atan2(-dx, -dz);
    this.pitch = Math.atan2(dy, Math.hypot(dx, dz));
  }

  advance(seconds: number, intent: Readonly<WalkIntent>): void {
    this.yaw += intent.turn;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + intent.tilt));
    this.waiting = false;
    if (this.mode === 'ghost') this.size = this.height;
    else if (!this.makeRoom()) return;

    const frame = Math.min(seconds, LONGEST_FRAME);
    const steps = Math.ceil(frame / LONGEST_STEP);
    const wanted = this.wantedVelocity(intent);
    for (let step = 0; step < steps; step++) this.step(frame / steps, wanted, intent.up > 0);
    this.swept = this.mode === 'ghost' ? undefined : { position: [...this.position], version: this.collider.version() };
  }

  private wantedVelocity({ forward, right, up, sprint }: Readonly<WalkIntent>): Vec3 {
    const walks = this.mode === 'walk';
    const level = walks ? forward : forward * Math.cos(this.pitch);
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const heading = [
      right * cos - level * sin,
      walks ? 0 : up + forward * Math.sin(this.pitch),
      -right * sin - level * cos,
    ];
    const speed = this.size * this.speed * (walks ? WALK_SPEED : FLY_SPEED) * (sprint ? SPRINT_FACTOR : 1);
    return vec3((axis) => (heading[axis] * speed) / Math.max(1, Math.hypot(...heading)));
  }

  private step(seconds: number, wanted: Vec3, jumps: boolean): void {
    const { velocity, size } = this;
    const walks = this.mode === 'walk';
    const follow = 1 - Math.exp(-seconds * (walks && !this.grounded ? AIR_GRIP : GRIP));
    for (const axis of walks ? [0, 2] : [0, 1, 2]) velocity[axis] += (wanted[axis] - velocity[axis]) * follow;
    this.eyeLag *= Math.exp(-seconds * EYE_CATCH_UP);
    this.stride(0, velocity[0] * seconds);
    this.stride(2, velocity[2] * seconds);

    if (walks && jumps && this.grounded) velocity[1] = JUMP_SPEED * size;
    const before = velocity[1];
    if (walks) velocity[1] = Math.max(before - GRAVITY * size * seconds, -FALL_SPEED * size);
    // The mean of the two speeds makes a jump the same height at any frame rate.
    const rise = ((before + velocity[1]) / 2) * seconds;
    const stopped = this.slide(1, rise) !== rise;
    this.grounded = walks && stopped && rise < 0 && !this.collider.stoppedByUnloaded;
    if (stopped) velocity[1] = 0;
  }

  private stride(axis: number, distance: number): void {
    const rest = distance - this.slide(axis, distance);
    if (rest !== 0 && !(this.grounded && this.stepUp(axis, rest))) this.velocity[axis] = 0;
  }

  /** Tries the lowest ledge first, since a higher lift may not fit under a lintel. */
  private stepUp(axis: number, distance: number): boolean {
    // A third of the body, or one whole voxel for a body nearly two tall.
    const reach = Math.max(this.size / 3, Math.min(1, 0.6 * this.size));
    const ledges = this.collider.ledges(this.box, axis, distance).filter((ledge) => ledge <= reach + SKIN);
    const floor = this.position[1];
    // Props list no ledges, so two fixed heights are tried for them.
    for (const lift of [...ledges, this.size / 12, this.size / 3]) {
      const lifted = this.slide(1, lift);
      if (Math.abs(this.collider.sweep(this.box, axis, distance)) >= Math.abs(distance) / 2) {
        this.slide(axis, distance);
        this.slide(1, -lifted);
        this.eyeLag = Math.min(this.eyeLag + this.position[1] - floor, 0.7 * this.size);
        return true;
      }
      this.position[1] = floor;
    }
    return false;
  }

  private slide(axis: number, distance: number): number {
    if (this.mode !== 'ghost') {
      distance = this.collider.sweep(this.box, axis, distance);
      this.waiting ||= this.collider.stoppedByUnloaded;
    }
    this.position[axis] += distance;
    return distance;
  }

  /** Sweeps need a free box to start from. A door may have closed on the body, or a wall been built in it. */
  private makeRoom(): boolean {
    if (this.height < this.size) {
      this.size = this.height;
      this.eyeLag = 0;
    }
    const { swept, position, collider } = this;
    const isFree =
      swept?.version === collider.version() && AXES.every((axis) => swept.position[axis] === position[axis]);
    const found = isFree ? 'free' : collider.probe(this.box);
    this.waiting = found === 'unloaded';
    if (found === 'solid') return this.escape();
    if (found === 'free' && this.size < this.height) this.grow();
    return found === 'free';
  }

  private grow(): void {
    const size = Math.min(this.height, this.size * 1.04);
    if (this.moveIfFree(size, 0) || this.moveIfFree(size, HALF_WIDTH * (size - this.size))) this.size = size;
  }

  /**
   * Moves the body out of something solid, but never downwards, which could lead through a floor. Deep in rock, it
   * climbs one body height with each frame.
   */
  private escape(): boolean {
    for (let sixteenths = 1; sixteenths <= 16; sixteenths++)
      if (this.moveIfFree(this.size, (sixteenths / 16) * this.size)) return true;
    this.position[1] += this.size;
    return false;
  }

  private moveIfFree(size: number, distance: number): boolean {
    const free = ESCAPES.map((way) => vec3((axis) => this.position[axis] + way[axis] * distance)).find(
      (place) => this.collider.probe(bodyBox(place, size)) === 'free',
    );
    if (free) Object.assign(this.position, free);
    return free !== undefined;
  }
}

/** The box of a body of this size whose feet are at a point. */
export function bodyBox([x, y, z]: Readonly<Vec3>, size: number): Box {
  const half = HALF_WIDTH * size;
  return { min: [x - half, y, z - half], max: [x + half, y + size, z + half] };
}
