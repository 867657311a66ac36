import type { Camera } from 'three';
import type { Sight } from '../sight/sight.js';
import type { Seen } from '../world-part.js';

/** Mirrors and other cameras that only render claim less of the pool than a camera that the world is updated for. */
const PASS_WEIGHT = 0.25;

/** A game that makes a new camera for every frame never repeats one, so the oldest must go anyway. */
const MOST_VIEWERS = 16;

export interface Viewer {
  camera: Camera;
  /** What it sees under `full` culling, whatever the world's mode, so that switching that never changes the lights. */
  seen: Seen;
  /** For when the world has no such sight of it. */
  own: Sight;
  weight: number;
  frame: number;
  updatedIn: number;
}

/** The cameras in use in this frame or the last. A frame ends when a camera is updated for a second time. */
export class Viewers {
  readonly all: Viewer[] = [];
  private readonly spare: Sight[] = [];
  private frame = 0;

  constructor(private readonly createSight: () => Sight) {}

  /** `seen` is the world's sight of the camera, and must stay that camera's. In `full` mode it saves a sweep. */
  updated(camera: Camera, seen?: Seen): Viewer {
    if (this.find(camera)?.updatedIn === this.frame) this.frame++;
    const viewer = this.rendered(camera, seen);
    viewer.updatedIn = this.frame;
    viewer.weight = 1;
    for (let at = this.all.length - 1; at >= 0; at--) if (this.all[at].frame < this.frame - 1) this.remove(at);
    return viewer;
  }

  rendered(camera: Camera, seen?: Seen): Viewer {
    const viewer = this.find(camera) ?? this.add(camera);
    viewer.frame = this.frame;
    viewer.seen = seen?.mode === 'full' ? seen : viewer.own.look(camera, 'full');
    return viewer;
  }

  private find(camera: Camera): Viewer | undefined {
    for (const viewer of this.all) if (viewer.camera === camera) return viewer;
    return undefined;
  }

  private add(camera: Camera): Viewer {
    if (this.all.length === MOST_VIEWERS) this.remove(0);
    const own = this.spare.pop() ?? this.createSight();
    const viewer = {
      camera,
      seen: own,
      own,
      weight: PASS_WEIGHT,
      frame: 0,
      updatedIn: -1,
    };
    this.all.push(viewer);
    return viewer;
  }

  private remove(at: number): void {
    this.spare.push(this.all.splice(at, 1)[0].own);
  }
}
