import { Box3, BoxGeometry, EdgesGeometry, LineBasicMaterial, LineSegments, Ray, Vector3 } from 'three';
import { type Door, type Level, type Material, type RayHit, boxOf, growBox } from 'voxleaf';
import type { Walker } from 'voxleaf/three';
import { Digger } from './digger.js';
import { el } from './dom.js';
import { onHotkeys } from './hotkeys.js';
import { notify } from './notices.js';
import { isTouchInUse, touchButton } from './touch-controls.js';

// How far the walker can reach, in body heights.
const DIG_REACH = 3;
const DOOR_REACH = 2;

const ray = new Ray();
const box = new Box3();
const point = new Vector3();

/** The crosshair aims through water and invisible lamps. */
const canBeHit = ({ kind, solid }: Material): boolean => solid || kind !== 'translucent';

/** What the walker does to whatever is under the crosshair: open a door, or break, place and pick voxels. */
export class Interaction {
  digger: Digger;
  /** Shows which door the E key would open or close. It can also be tapped. */
  readonly prompt = Object.assign(
    touchButton('', () => this.useDoor()),
    { className: 'prompt panel' },
  );
  /** Outlines the voxels that a click would break. */
  readonly outline = new LineSegments(
    new EdgesGeometry(new BoxGeometry().translate(0.5, 0.5, 0.5)),
    new LineBasicMaterial({ color: 0, transparent: true, opacity: 0.55 }),
  );
  private readonly level: Level;
  private readonly walker: Walker;
  private readonly element: HTMLElement;
  private hit: RayHit | undefined;
  private door: Door | undefined;
  private prompted = '';

  constructor(level: Level, walker: Walker, element: HTMLElement, signal: AbortSignal) {
    this.level = level;
    this.walker = walker;
    this.element = element;
    this.digger = new Digger(level);
    element.addEventListener('mousedown', ({ button }) => this.click(button), { signal });
    element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
    // The pointer is locked before the first dig, so editing warms up then. A failure shows again at that dig.
    const prepare = (): void => void level.prepareEdits(walker.eye).catch(() => {});
    document.addEventListener('pointerlockchange', prepare, { signal, once: true });
    const [undo, redo] = [(): void => void this.digger.undo(), (): void => void this.digger.redo()];
    onHotkeys(
      { e: () => this.useDoor(), q: () => this.pick(), 'ctrl+z': undo, 'ctrl+shift+z': redo, 'ctrl+y': redo },
      signal,
    );
    signal.addEventListener('abort', () => {
      this.outline.removeFromParent().geometry.dispose();
      this.outline.material.dispose();
    });
  }

  /** Finds what is under the crosshair. Call it once a frame, after the walker has moved. */
  aim(): void {
    const { eye, yaw, pitch, height } = this.walker;
    ray.origin.fromArray(eye);
    ray.direction.setFromSphericalCoords(1, Math.PI / 2 - pitch, yaw + Math.PI);
    const options = { maxDistance: DIG_REACH * height, stopsAt: canBeHit };
    const hit = this.level.peekRaycast(eye, ray.direction.toArray(), options);
    this.hit = hit?.door === undefined ? hit : undefined;
    this.door = this.doorWithin(Math.min(DOOR_REACH * height, (hit?.distance ?? Infinity) + 0.01));

    this.outline.visible = (this.isLocked || isTouchInUse()) && this.hit !== undefined;
    if (this.hit) {
      const margin = 0.003 * height;
      this.outline.position.fromArray(growBox(this.digger.cubeAt(this.hit, 'behind'), margin).min);
      this.outline.scale.setScalar(this.digger.size + 2 * margin);
    }
    const verb = this.door && this.level.isDoorOpen(this.door.name) ? 'Close' : 'Open';
    const text = this.door ? ` ${verb} ${this.door.name}` : '';
    if (text !== this.prompted)
      this.prompt.replaceChildren(...(text ? [el('kbd', '', 'E'), el('span', 'for-touch', 'Tap here:'), text] : []));
    this.prompted = text;
  }

  /** Clicks count only while the pointer is locked, so that the click which locks it does not dig. */
  private get isLocked(): boolean {
    return document.pointerLockElement === this.element;
  }

  /** An open door stops no ray, so each is tested as a box. */
  private doorWithin(reach: number): Door | undefined {
    let nearest: Door | undefined;
    for (const door of this.level.doorsIn(growBox(boxOf(ray.origin.toArray(), ray.at(reach, point).toArray()), 1))) {
      box.min.fromArray(door.min);
      box.max.fromArray(door.max);
      const distance = ray.intersectBox(box, point)?.distanceTo(ray.origin) ?? Infinity;
      if (distance <= reach) [nearest, reach] = [door, distance];
    }
    return nearest;
  }

  private useDoor(): void {
    const { door, level } = this;
    if (door) level.setDoor(door.name, !level.isDoorOpen(door.name));
  }

  private click(button: number): void {
    if (!this.isLocked) return;
    if (button === 0 && !this.hit) this.useDoor();
    else if (button === 0) this.break();
    else if (button === 1) this.pick();
    else if (button === 2) this.place();
  }

  break(): void {
    if (this.hit) void this.digger.break(this.hit);
  }

  place(): void {
    const { hit, digger, walker } = this;
    if (hit) void digger.place(hit, walker.mode === 'ghost' ? undefined : growBox(walker.box, -1e-3));
  }

  pick(): void {
    if (!this.hit) return;
    this.digger.material = this.hit.material;
    notify(
      `${isTouchInUse() ? 'Place' : 'Right click'} now places ${this.level.materials[this.hit.material].name}`,
      'hint',
    );
  }
}
