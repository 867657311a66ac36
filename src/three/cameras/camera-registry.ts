import { ArrayCamera, type Camera, Frustum } from 'three';
import type { CullingMode } from '../../visibility/culler.js';
import { type EyeFrustums, type PassFrustum, eyeFrustum, sameFrustum, splitIntoEyes } from '../adapter/frustums.js';
import type { Pass, PlayerCamera } from './pass.js';
import { ViewProjection, updateCamera } from './view-projection.js';

/** Past this many passes in a frame, the later ones take turns with their buffers. */
const MAX_PASSES = 256;

/** A game that makes a new camera for every frame never repeats one, so its frames end after this many updates. */
const MAX_UPDATES_A_FRAME = 8;

interface Controls {
  readonly culling: CullingMode;
  readonly frozen: boolean;
  readonly settings: { viewDistance: number };
}

const projection = new ViewProjection();
const scratch = new Frustum();

/**
 * The one registry of cameras and render passes. It finds the `Pass` of a camera or a frustum again in each frame, so
 * that its culling and its buffers carry over, and it alone decides where a frame ends.
 */
export class CameraRegistry {
  /** A new frame begins when a camera is updated for the second time. */
  frame = 0;
  /** Counts the render passes that have begun. */
  begun = 0;
  private readonly passes: Pass[] = [];
  private playerCameras: PlayerCamera[] = [];
  private readonly recent: Pass[] = [];
  private last: Pass | undefined;
  private lastFrustum: PassFrustum | undefined;
  /** The planes that `lastFrustum` had, since a renderer uses one object for all its passes. */
  private readonly lastPlanes = new Frustum();
  /** The last camera with several eyes that was rendered. */
  private head: ArrayCamera | undefined;
  private updates = 0;
  private turn = 0;
  private checkedIn = 0;
  private liveSince = 0;

  constructor(
    private readonly controls: Controls,
    private readonly createPass: () => Pass,
  ) {}

  get players(): readonly PlayerCamera[] {
    return this.playerCameras;
  }

  /** The passes used since the check before the last, which includes those that are not drawn in every frame. */
  get live(): Pass[] {
    return this.passes.filter((pass) => pass.usedIn >= this.liveSince);
  }

  /** The latest pass of each camera that was used in this frame or the last. The array is reused. */
  get cameraPasses(): readonly Pass[] {
    const { recent } = this;
    let count = 0;
    for (const pass of this.passes) if (pass.camera && pass.usedIn >= this.frame - 1) recent[count++] = pass;
    recent.length = count;
    return recent;
  }

  /** Culls for a camera that the game has called `world.update` with, and returns its pass. */
  update(camera: Camera): Pass {
    let player: PlayerCamera | undefined;
    for (const other of this.playerCameras) if (other.camera === camera) player = other;
    if (!player)
      this.playerCameras.push((player = { camera, projection: new ViewProjection(), eye: new Float64Array(3) }));
    updateCamera(camera);
    const pass = this.passOf(player);
    player.eye.set(pass.visible.eye);
    if (pass.updatedIn === this.frame || this.updates === MAX_UPDATES_A_FRAME) {
      this.frame++;
      this.updates = 0;
    }
    this.updates++;
    pass.usedIn = pass.updatedIn = this.frame;
    this.invalidate();
    return pass;
  }

  /** Culls for the frustum that a renderer is using, and returns its pass. A shadow pass has no camera. */
  begin(frustum: PassFrustum, camera: Camera | undefined): Pass {
    if (camera instanceof ArrayCamera) this.head = camera;
    const pass = this.find(frustum);
    if (!pass.player) this.assign(pass, camera);
    return pass;
  }

  /** Returns the same pass as `begin`, quickly, for each of the many objects that a renderer tests in one pass. */
  current(frustum: PassFrustum): Pass {
    const { last } = this;
    const isSame =
      last && frustum === this.lastFrustum && sameFrustum(this.lastPlanes, eyeFrustum(frustum, 0) ?? scratch);
    return isSame ? last : this.find(frustum);
  }

  /** Makes `current` cull again, because something may have moved. */
  invalidate(): void {
    this.last = undefined;
  }

  /** Forgets the cameras that have not been used since the last check. Call it at each check. */
  retire(): void {
    this.liveSince = this.checkedIn - 1;
    this.checkedIn = this.frame;
    for (const pass of this.passes) if (pass.usedIn < this.liveSince) pass.player = pass.camera = undefined;
    this.playerCameras = this.playerCameras.filter((player) => this.passes.some((pass) => pass.player === player));
  }

  /** Makes a pass outside the registry, for `world.ready`. */
  detachedPass(camera: Camera | undefined): Pass {
    return Object.assign(this.createPass(), { camera });
  }

  dispose(): void {
    this.passes.length = this.recent.length = this.playerCameras.length = 0;
    this.head = undefined;
    this.invalidate();
  }

  private find(frustum: PassFrustum): Pass {
    const eyes = this.head ? splitIntoEyes(frustum, this.head) : frustum;
    const pass = this.findPlayer(eyes) ?? this.findOther(eyes);
    pass.frustum.copy(eyeFrustum(eyes, 0) ?? scratch);
    this.lastPlanes.copy(eyeFrustum(frustum, 0) ?? scratch);
    pass.usedIn = this.frame;
    this.begun++;
    this.lastFrustum = frustum;
    return (this.last = pass);
  }

  /** A camera has a pass for each culling mode that it has used, and only the latest names it. */
  private assign(pass: Pass, camera: Camera | undefined): void {
    if (camera && pass.camera !== camera)
      for (const other of this.passes) if (other.camera === camera) other.camera = undefined;
    pass.camera = camera;
  }

  private passOf(player: PlayerCamera): Pass {
    const { culling, frozen, settings } = this.controls;
    let pass: Pass | undefined;
    for (const other of this.passes) if (other.player === player && other.visible.mode === culling) pass = other;
    pass ??= this.spare();
    pass.player = player;
    this.assign(pass, player.camera);
    if (!frozen || player.projection.count === 0) player.projection.setFromCamera(player.camera);
    pass.visible.lookThrough(player.projection, culling, settings.viewDistance);
    return pass;
  }

  /** Compares the frustum with each camera as it is now, since it may have moved after `update`. */
  private findPlayer(frustum: EyeFrustums): Pass | undefined {
    for (const player of this.playerCameras) {
      projection.setFromCamera(player.camera);
      let same = projection.count > 1 || !eyeFrustum(frustum, 1);
      for (let eye = 0; same && eye < projection.count; eye++) {
        const given = eyeFrustum(frustum, eye);
        same = given !== undefined && sameFrustum(given, projection.frustumAt(eye, scratch));
      }
      if (same) return this.passOf(player);
    }
    return undefined;
  }

  private findOther(frustum: EyeFrustums): Pass {
    const { culling } = this.controls;
    const first = eyeFrustum(frustum, 0) ?? scratch;
    let pass: Pass | undefined;
    for (const other of this.passes)
      if (!other.player && other.visible.mode === culling && sameFrustum(other.frustum, first)) pass = other;
    pass ??= this.spare();
    projection.clear();
    for (let eye = eyeFrustum(frustum, 0); eye; eye = eyeFrustum(frustum, projection.count)) projection.addFrustum(eye);
    // A wall past the view distance still casts its shadow.
    pass.visible.lookThrough(projection, culling, Infinity);
    return pass;
  }

  /** Passes come in the same order in each frame, so the first unused one probably had this view in the last frame. */
  private spare(): Pass {
    const { passes } = this;
    for (const pass of passes) if (!pass.player && pass.usedIn < this.frame) return pass;
    if (passes.length < MAX_PASSES) return passes[passes.push(this.createPass()) - 1];
    const pass = passes[MAX_PASSES - 1 - (this.turn++ % (MAX_PASSES / 2))];
    pass.player = undefined;
    return pass;
  }
}
