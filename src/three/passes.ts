import { type Camera, Frustum } from 'three';
import type { CullingMode } from '../visibility/culler.js';
import type { PassFrustum } from './draw/pass-probe.js';
import type { Stage } from './draw/stage.js';
import { sameFrustum } from './sight/frustum-matrix.js';
import { Lens, updateCamera } from './sight/lens.js';
import type { Sight } from './sight/sight.js';
import type { Demand } from './stream/demand.js';

/** Past this many, passes take turns with their buffers. */
const MAX_PASSES = 256;

/** A game that makes a new camera for every frame never repeats one, so its frames end after this many. */
const MAX_UPDATES_A_FRAME = 8;

/** A camera that `world.update` is given. */
export interface Viewer {
  readonly camera: Camera;
  /** Left as it is while the world is frozen. */
  readonly lens: Lens;
  /** Where it was at its last update. */
  readonly eye: Float64Array;
  /** As of the last check. */
  leaf: number | undefined;
}

/** A camera's or a light's view in one culling mode, with its own sight and buffers. */
export class Pass {
  /** Absent where the pass is known only by its frustum: a mirror, a cube face, a shadow. */
  viewer: Viewer | undefined;
  /** Of its first eye. */
  readonly frustum = new Frustum();
  usedIn = -Infinity;
  updatedIn = -Infinity;
  readonly sight: Sight;
  /** Made when first drawn. A pass may be a mirror's in one frame and a shadow's in the next. */
  readonly stages: { camera?: Stage; shadow?: Stage } = {};

  constructor(readonly demand: Demand) {
    this.sight = demand.sight;
  }
}

interface Controls {
  readonly culling: CullingMode;
  readonly frozen: boolean;
  readonly settings: { viewDistance: number };
}

const lens = new Lens();
const scratch = new Frustum();

const eyeOf = (frustum: PassFrustum, eye: number): Frustum | undefined =>
  'planes' in frustum ? (eye === 0 ? frustum : undefined) : frustum.getFrustum(eye);

/** Finds the pass that a camera or a frustum belongs to, from frame to frame, so that its work carries over. */
export class Passes {
  /** A frame begins when a camera is updated for the second time. */
  frame = 0;
  /** Counts the render passes begun. */
  begun = 0;
  readonly all: Pass[] = [];
  viewers: Viewer[] = [];
  private last: Pass | undefined;
  private lastFrustum: PassFrustum | undefined;
  private updates = 0;
  private turn = 0;
  private checkedIn = 0;
  private liveSince = 0;

  constructor(
    private readonly controls: Controls,
    private readonly createDemand: () => Demand,
  ) {}

  /** The pass of a camera, up to date. */
  update(camera: Camera): Pass {
    let viewer: Viewer | undefined;
    for (const other of this.viewers) if (other.camera === camera) viewer = other;
    if (!viewer) this.viewers.push((viewer = { camera, lens: new Lens(), eye: new Float64Array(3), leaf: undefined }));
    updateCamera(camera);
    const pass = this.passOf(viewer);
    viewer.eye.set(pass.sight.eye);
    if (pass.updatedIn === this.frame || this.updates === MAX_UPDATES_A_FRAME) {
      this.frame++;
      this.updates = 0;
    }
    this.updates++;
    pass.usedIn = pass.updatedIn = this.frame;
    this.forget();
    return pass;
  }

  /** The pass that a renderer is culling with this frustum, up to date. */
  begin(frustum: PassFrustum): Pass {
    const pass = this.findViewer(frustum) ?? this.findOther(frustum);
    pass.frustum.copy(eyeOf(frustum, 0) ?? scratch);
    pass.usedIn = this.frame;
    this.begun++;
    this.lastFrustum = frustum;
    return (this.last = pass);
  }

  /** `begin`, for the many objects of one pass. */
  current(frustum: PassFrustum): Pass {
    const { last } = this;
    if (last && frustum === this.lastFrustum && sameFrustum(last.frustum, eyeOf(frustum, 0) ?? scratch)) return last;
    return this.begin(frustum);
  }

  /** Something may have moved, so `current` must look again. */
  forget(): void {
    this.last = undefined;
  }

  /** Those used since the check before the last. That takes in passes that are not drawn every frame. */
  get live(): Pass[] {
    return this.all.filter((pass) => pass.usedIn >= this.liveSince);
  }

  /** At a check: lets go of the cameras that have gone unused since the last one, and returns them. */
  retire(): Viewer[] {
    this.liveSince = this.checkedIn - 1;
    this.checkedIn = this.frame;
    for (const pass of this.all) if (pass.usedIn < this.liveSince) pass.viewer = undefined;
    const retired = this.viewers.filter((viewer) => !this.all.some((pass) => pass.viewer === viewer));
    this.viewers = this.viewers.filter((viewer) => !retired.includes(viewer));
    return retired;
  }

  dispose(): void {
    for (const { stages } of this.all.splice(0)) for (const stage of Object.values(stages)) stage.dispose();
    this.viewers = [];
    this.forget();
  }

  private passOf(viewer: Viewer): Pass {
    const { culling, frozen, settings } = this.controls;
    let pass: Pass | undefined;
    for (const other of this.all) if (other.viewer === viewer && other.sight.mode === culling) pass = other;
    pass ??= this.spare();
    pass.viewer = viewer;
    if (!frozen || viewer.lens.count === 0) viewer.lens.setFromCamera(viewer.camera);
    pass.sight.lookThrough(viewer.lens, culling, settings.viewDistance);
    return pass;
  }

  /** By where each camera is now, which may not be where it was at `update`. */
  private findViewer(frustum: PassFrustum): Pass | undefined {
    for (const viewer of this.viewers) {
      lens.setFromCamera(viewer.camera);
      let same = lens.count > 1 || !eyeOf(frustum, 1);
      for (let eye = 0; same && eye < lens.count; eye++) {
        const given = eyeOf(frustum, eye);
        same = given !== undefined && sameFrustum(given, lens.frustumAt(eye, scratch));
      }
      if (same) return this.passOf(viewer);
    }
    return undefined;
  }

  private findOther(frustum: PassFrustum): Pass {
    const { culling } = this.controls;
    const first = eyeOf(frustum, 0) ?? scratch;
    let pass: Pass | undefined;
    for (const other of this.all)
      if (!other.viewer && other.sight.mode === culling && sameFrustum(other.frustum, first)) pass = other;
    pass ??= this.spare();
    lens.clear();
    // An array of frustums keeps those of earlier cameras past its end. Its clone does not.
    const eyes = 'planes' in frustum ? frustum : frustum.clone();
    for (let eye = eyeOf(eyes, 0); eye; eye = eyeOf(eyes, lens.count)) lens.addFrustum(eye);
    // A wall past the view distance still casts its shadow.
    pass.sight.lookThrough(lens, culling, Infinity);
    return pass;
  }

  /** Passes come in the same order each frame, so the first that is still unused was this one's in the last. */
  private spare(): Pass {
    for (const pass of this.all) if (!pass.viewer && pass.usedIn < this.frame) return pass;
    if (this.all.length < MAX_PASSES) return this.all[this.all.push(new Pass(this.createDemand())) - 1];
    const pass = this.all[MAX_PASSES - 1 - (this.turn++ % (MAX_PASSES / 2))];
    pass.viewer = undefined;
    return pass;
  }
}
