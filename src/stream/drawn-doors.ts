import { Emitter } from '../level/emitter.js';
import type { Level } from '../level/level.js';
import { type Door, doorMotion } from '../pack/content.js';

const DEFAULT_DURATION = 600;

export interface DrawnDoorsHost {
  now(): number;
  /** Whether a door touches a resident leaf. One that does not is not worth animating. */
  isNear(door: Door): boolean;
  /** Loads what a door will reveal. Returns undefined if there is nothing to wait for. */
  loadBehind(door: Door): Promise<unknown> | undefined;
}

/**
 * How far open each door is on screen. A door opens or closes in the level at once, and takes its `duration` to follow
 * here. It hides things only while it is fully shut, and stays shut until what it reveals has loaded.
 */
export class DrawnDoors extends Emitter<{ move: Door; shutchange: Door }> {
  /** The doors that are not yet where the level has them, with how far open they were at what time. While a door waits, that time is `Infinity`. */
  private readonly moving = new Map<Door, { openness: number; at: number }>();
  private readonly stop: () => void;

  constructor(
    private readonly level: Level,
    private readonly host: DrawnDoorsHost,
  ) {
    super();
    this.stop = level.on('door', ({ name, open }) => {
      for (const door of level.doorsNamed(name)) this.start(door, open);
    });
  }

  /** Returns 0 for a door that is shut, 1 for one that is wide open, or a fraction between. */
  opennessOf(door: Door): number {
    return this.moving.get(door)?.openness ?? Number(this.level.isDoorOpen(door.name));
  }

  /** Whether a door is no longer shut in its place, in the level or on screen. */
  readonly isOpen = (door: Door): boolean =>
    !this.level.hasDoor(door) || this.level.isDoorOpen(door.name) || this.opennessOf(door) > 0;

  /** Whether a door has been opened in the level, but waits for what it reveals. */
  isWaiting(door: Door): boolean {
    return this.moving.get(door)?.at === Infinity;
  }

  /** Moves the doors to where they are at a time. At `Infinity` all have arrived. */
  advance(now: number): void {
    for (const [door, { openness, at }] of this.moving) {
      if (!this.level.hasDoor(door)) this.moving.delete(door);
      else if (now === Infinity) this.move(door, openness, 1, now);
      else if (now > at) this.move(door, openness, (now - at) / (door.duration ?? DEFAULT_DURATION), now);
    }
  }

  dispose(): void {
    this.stop();
    this.clear();
  }

  private start(door: Door, open: boolean): void {
    const state = { openness: this.moving.get(door)?.openness ?? Number(!open), at: Infinity };
    const isNear = this.host.isNear(door);
    const begin = (): void => {
      if (this.moving.get(door) !== state || !this.level.hasDoor(door)) return;
      state.at = this.host.now();
      this.emit('move', door);
      if (!isNear || !doorMotion(door)) this.move(door, state.openness, 1, state.at);
    };
    this.moving.set(door, state);
    const loading = isNear && state.openness === 0 && open ? this.host.loadBehind(door) : undefined;
    if (loading) void loading.then(begin);
    else begin();
  }

  private move(door: Door, from: number, step: number, at: number): void {
    const target = Number(this.level.isDoorOpen(door.name));
    const openness = target === 1 ? Math.min(1, from + step) : Math.max(0, from - step);
    if (openness === target) this.moving.delete(door);
    else this.moving.set(door, { openness, at });
    if ((from === 0) !== (openness === 0)) this.emit('shutchange', door);
    this.emit('move', door);
  }
}
