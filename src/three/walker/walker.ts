import { Euler, MathUtils, Matrix4, type PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { type Box, type Vec3, growBox } from '../../voxels/box.js';
import { CHUNK_SIZE } from '../../voxels/chunk-store.js';
import type { VoxelWorld } from '../voxel-world.js';
import { Body } from './body.js';
import { Collider } from './collider.js';
import { findFooting, hasGroundBelow } from './footing.js';
import { GamepadInput } from './gamepad-input.js';
import { NO_INTENT, type WalkInput, type WalkIntent } from './intent.js';
import { KeyboardInput } from './keyboard-input.js';
import { PointerInput } from './pointer-input.js';

/** Voxels stay loaded this many body heights around the body: about a second of sprinting. */
const HELD_HEIGHTS = 4;
/** A body that has fallen this many of its heights below the level starts again. */
const RESPAWN_HEIGHTS = 40;

const UNIT_SCALE = new Vector3(1, 1, 1);
const eye = new Vector3();
const scale = new Vector3();
const look = new Euler(0, 0, 0, 'YXZ');
const turn = new Quaternion();
const pose = new Matrix4();
const intoParent = new Matrix4();

/**
 * A first-person controller that carries a camera through a world.
 *
 * ```ts
 * const walker = new Walker(world, camera, renderer.domElement);
 * // Each frame, before world.update(camera):
 * walker.update(seconds);
 * ```
 */
export class Walker extends Body {
  /** Keyboard, pointer and gamepad while connected, and any of the game's own. */
  inputs: WalkInput[] = [];
  private readonly world: VoxelWorld;
  private readonly camera: PerspectiveCamera;
  private readonly stops: (() => void)[];
  private connection?: AbortController;
  private held?: { chunks: string; release(): void };
  /** From a restart until the first landing, the walker makes sure that there is ground below it. */
  private isSpawning = false;
  /** The search for ground that the walker is waiting for. */
  private search?: Promise<unknown>;
  /** The camera's own near distance, and the one that the walker last gave it. */
  private readonly near = { own: 0, given: 0 };

  /** Without an `element` it takes no input but what `update` is given, and works in Node. */
  constructor(world: VoxelWorld, camera: PerspectiveCamera, element?: HTMLElement) {
    const { level } = world;
    let version = 0;
    super(
      new Collider(level.collision, {
        meetsProp: (box) => world.furnishings.blocks(box),
        version: () => version + world.furnishings.version,
      }),
      level.content.start.height,
    );
    this.stops = (['change', 'door', 'doorchange'] as const).map((type) => level.on(type, () => version++));
    this.world = world;
    this.camera = camera;
    if (element) this.connect(element);
    this.restart();
  }

  /** Starts to listen to the keyboard, to gamepads, and to the mouse and touches on `element`. */
  connect(element: HTMLElement): void {
    this.disconnect();
    const { signal } = (this.connection = new AbortController());
    const devices = [new KeyboardInput(window, signal), new PointerInput(element, signal), new GamepadInput(navigator)];
    this.inputs.push(...devices);
    signal.addEventListener('abort', () => {
      this.inputs = this.inputs.filter((input) => !devices.some((device) => device === input));
    });
  }

  /** Stops listening and frees the pointer, as for a menu. */
  disconnect(): void {
    this.connection?.abort();
  }

  override teleport(position: Readonly<Vec3>): void {
    super.teleport(position);
    this.isSpawning = false;
    this.search = undefined;
  }

  /** Goes to the level's start position. If that has no ground below it, `update` moves on to the nearest that has. */
  restart(): void {
    const { position, yaw } = this.world.level.content.start;
    this.teleport(position);
    this.isSpawning = true;
    this.yaw = MathUtils.degToRad(yaw);
    this.pitch = 0;
    this.placeCamera();
  }

  /** Moves by what the inputs ask for, added to `scripted`, and places the camera. */
  update(seconds: number, scripted?: Partial<WalkIntent>): void {
    const intent = { ...NO_INTENT, ...scripted };
    for (const input of this.inputs) input.read(intent, seconds);
    this.isSpawning &&= this.mode === 'walk' && !this.grounded;
    if (this.isSpawning) this.checkGround();
    this.advance(this.search ? 0 : seconds, intent);
    this.waiting ||= this.search !== undefined;
    const respawnLevel = this.world.level.bounds.min[1] - RESPAWN_HEIGHTS * this.height;
    if (this.mode === 'walk' && this.position[1] < respawnLevel && !this.grounded) this.restart();
    this.hold(growBox(this.box, HELD_HEIGHTS * this.height));
    this.placeCamera();
  }

  /** `update` does this too. Call it after a teleport, before `world.ready(camera)`. */
  placeCamera(): void {
    const { camera, world } = this;
    world.updateWorldMatrix(true, false);
    world.matrixWorld.decompose(eye, turn, scale);
    this.keepNearPlaneClear(this.eyeClearance * Math.min(Math.abs(scale.x), scale.y, scale.z));

    eye.fromArray(this.eye).applyMatrix4(world.matrixWorld);
    turn.multiply(camera.quaternion.setFromEuler(look.set(this.pitch, this.yaw, 0)));
    pose.compose(eye, turn, UNIT_SCALE);
    if (camera.parent) {
      camera.parent.updateWorldMatrix(true, false);
      pose.premultiply(intoParent.copy(camera.parent.matrixWorld).invert());
    }
    pose.decompose(camera.position, camera.quaternion, camera.scale);
    camera.updateMatrixWorld();
  }

  dispose(): void {
    this.disconnect();
    this.search = undefined;
    for (const stop of this.stops) stop();
    this.held?.release();
    this.held = undefined;
    if (this.camera.near === this.near.given) this.setNear(this.near.own);
  }

  /** Without this, a hole dug under the start would make the walker fall and respawn for ever. */
  private checkGround(): void {
    const { collider } = this;
    const { level } = this.world;
    if (this.search || collider.probe(this.box) !== 'free') return;
    if (hasGroundBelow(level, collider, this.box) && !collider.stoppedByUnloaded) return;
    const search = (this.search = findFooting(level, collider, [...this.position], this.height).then(
      (feet) => {
        if (this.search !== search) return;
        this.teleport(feet ?? this.position);
        if (!feet) this.mode = 'fly';
      },
      // The level reports a failed load as an event, and the next frame searches again.
      () => (this.search = undefined),
    ));
  }

  private hold(box: Box): void {
    const chunks = [...box.min, ...box.max].map((edge) => Math.floor(edge / CHUNK_SIZE)).join();
    if (chunks === this.held?.chunks) return;
    const hold = this.world.level.hold(box);
    const held = { chunks, release: () => hold.release() };
    // The level reports the failure as an event. Forgetting the chunks makes the next frame ask again.
    hold.ready.catch(() => (held.chunks = ''));
    this.held?.release();
    this.held = held;
  }

  /** A near plane that cuts a wall shows what is behind it, so its corners must stay within `clearance` of the eye. */
  private keepNearPlaneClear(clearance: number): void {
    const { camera, near } = this;
    if (camera.near !== near.given) near.own = camera.near;
    const halfHeight = Math.tan(MathUtils.degToRad(camera.getEffectiveFOV() / 2));
    near.given = Math.min(near.own, (0.9 * clearance) / Math.hypot(1, halfHeight, halfHeight * camera.aspect));
    this.setNear(near.given);
  }

  private setNear(near: number): void {
    if (this.camera.near === near) return;
    this.camera.near = near;
    this.camera.updateProjectionMatrix();
  }
}
