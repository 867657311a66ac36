import { CameraHelper, Color, type Object3D, type PerspectiveCamera } from 'three';
import { type Box, type Vec3, growBox } from 'voxleaf';
import type { MoveMode, VoxelWorld, Walker } from 'voxleaf/three';
import { LEAF_COLORS } from './leaf-state.js';
import type { Viewpoint } from './minimap.js';

// The length of the drawn frustum, and how far `floor` reaches, in body heights.
const MARKER_LENGTH = 1.2;
const FLOOR_REACH = 40;

/** Freezes culling at the current view, marks the spot, and lets the walker fly out through the walls to look. */
export class FrozenView {
  readonly viewpoint: Viewpoint;
  /** A flat box around the place where the walker stood. */
  readonly floor: Box;
  private readonly marker: CameraHelper;
  /** The sky is hidden while frozen, since what is drawn stands out better against the dark. */
  private readonly sky: Object3D | undefined;
  private readonly world: VoxelWorld;
  private readonly walker: Walker;
  private readonly before: { position: Vec3; yaw: number; pitch: number; mode: MoveMode };

  constructor(world: VoxelWorld, walker: Walker, camera: PerspectiveCamera) {
    const { eye, yaw, pitch, height, mode, position } = walker;
    this.world = world;
    this.walker = walker;
    this.viewpoint = { eye, yaw, height };
    this.before = { position: [...position], yaw, pitch, mode };
    this.floor = growBox({ min: position, max: position }, FLOOR_REACH * height);
    this.floor.min[1] = this.floor.max[1] = position[1] + 0.1;
    const short = camera.clone();
    short.far = MARKER_LENGTH * height;
    short.updateProjectionMatrix();
    const color = new Color(LEAF_COLORS.current);
    this.marker = new CameraHelper(short).setColors(color, color, color, color, color);
    Object.assign(this.marker.material, { depthTest: false, transparent: true, fog: false });
    world.add(this.marker);
    this.sky = world.parent?.getObjectByName('sky');
    if (this.sky) this.sky.visible = false;
    world.frozen = true;
    walker.mode = 'ghost';
  }

  /** Puts the walker back. */
  end(): void {
    const { position, ...pose } = this.before;
    Object.assign(this.walker, pose).teleport(position);
    this.world.frozen = false;
    if (this.sky) this.sky.visible = true;
    this.marker.removeFromParent().dispose();
  }
}
