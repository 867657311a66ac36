import {
  Data3DTexture,
  LinearFilter,
  Matrix4,
  type PointLight,
  RedFormat,
  type SpotLight,
  Vector3,
  Vector4,
} from 'three';
import { type Box, type Vec3, boxSize } from '../../voxels/box.js';

// A lamp with no shadow map is kept from shining through walls by a mask, with a texel for each voxel around it.
// adapter/glsl-lamps.ts and adapter/node-lamps.ts both follow this:
//
//   offset = from the lamp to half a voxel in front of the surface, shortened to stay within MASK_RADIUS - 2
//   light = the lamp's light × min(1, MASK_GAIN × the mask at that offset)

/** A mask ends this many voxels from its lamp. Further out, its shadows go on and no new ones begin. */
export const MASK_RADIUS = 34;

/** In a corner the filter mixes in half a texel of the wall, which holds 0. This makes up for it. */
export const MASK_GAIN = 2;

/** The masks are stacked along z, and this many of the largest fit in the 2,048 texels that a GPU offers. */
export const MAX_MASKS = 28;

/** A GLSL material knows a light only by its uniforms, so its `decay` of 2 gains this much for each step of its cell. */
const DECAY_STEP = 2 ** -16;

/** The share of a lamp's light that gets to each voxel in a box: x fastest, then y, then z. */
export interface LampMask {
  box: Box;
  bytes: Uint8Array;
}

export type MaskedLight = PointLight | SpotLight;

/** The masks of a world's lamps, in one texture. Each has a cell of it, with a border of zeros. */
export class LampMasks {
  readonly texture = Object.assign(new Data3DTexture(new Uint8Array(1)), {
    format: RedFormat,
    minFilter: LinearFilter,
    magFilter: LinearFilter,
  });
  /** The reciprocals of a cell's size along each axis, and of the number of cells. */
  readonly scale = new Vector4();
  /** The position of each lamp in the level, and in its cell. */
  readonly inLevel = Array.from({ length: MAX_MASKS }, () => new Vector3());
  readonly inCell = Array.from({ length: MAX_MASKS }, () => new Vector3());
  readonly levelFromScene = new Matrix4();
  private cellSize: Vec3 = [1, 1, 1];
  private readonly lights: MaskedLight[] = [];
  private readonly masks: (LampMask | undefined)[] = [];
  private onLight: ((light: MaskedLight, cell: number) => void) | undefined;

  constructor() {
    this.texture.needsUpdate = true;
  }

  /** Gives a light a mask, which is dark at first. Past `MAX_MASKS`, lights go without. */
  add(light: MaskedLight): void {
    if (this.lights.length === MAX_MASKS) return;
    const cell = this.lights.push(light) - 1;
    light.decay = 2 + (cell + 1) * DECAY_STEP;
    this.onLight?.(light, cell);
    this.resize(this.cellSize);
  }

  /** Returns the cell of the light that has this `decay`, if it has a mask. */
  cellOf(decay: number): number | undefined {
    const cell = (decay - 2) / DECAY_STEP - 1;
    return cell in this.lights ? cell : undefined;
  }

  /** Calls a function with each light that has a mask, now and later. */
  forEachLight(onLight: (light: MaskedLight, cell: number) => void): void {
    this.onLight = onLight;
    this.lights.forEach(onLight);
  }

  /** Takes the world's matrix. */
  place(sceneFromLevel: Matrix4): void {
    this.levelFromScene.copy(sceneFromLevel).invert();
  }

  /** Sets the mask of a light at its present position. With none, it lights nothing. */
  show(light: MaskedLight, mask: LampMask | undefined): void {
    const cell = this.lights.indexOf(light);
    if (cell < 0) return;
    this.inLevel[cell].copy(light.position);
    if (mask) this.inCell[cell].fromArray(mask.box.min).negate().add(light.position).addScalar(1);
    if (mask === this.masks[cell]) return;
    this.masks[cell] = mask;
    const size = this.cellSize;
    const needed = mask
      ? boxSize(mask.box).map((edge, axis) => Math.max(size[axis], 4 * Math.ceil((edge + 2) / 4)))
      : size;
    if (needed.some((edge, axis) => edge > size[axis])) this.resize(needed as Vec3);
    else this.write(cell);
  }

  dispose(): void {
    this.texture.dispose();
  }

  private resize([width, height, depth]: Vec3): void {
    const { texture, lights } = this;
    this.cellSize = [width, height, depth];
    this.scale.set(1 / width, 1 / height, 1 / depth, 1 / lights.length);
    const layers = depth * lights.length;
    // A renderer fixes a texture's size at the first upload, until it is disposed of.
    texture.dispose();
    texture.image = { data: new Uint8Array(width * height * layers), width, height, depth: layers };
    for (const cell of lights.keys()) this.write(cell);
  }

  private write(cell: number): void {
    const [width, height, depth] = this.cellSize;
    const volume = width * height * depth;
    const texels = (this.texture.image.data as Uint8Array).subarray(cell * volume, (cell + 1) * volume).fill(0);
    const mask = this.masks[cell];
    this.texture.needsUpdate = true;
    if (!mask) return;
    const [columns, rows, layers] = boxSize(mask.box);
    for (let z = 0, from = 0; z < layers; z++)
      for (let y = 0; y < rows; y++, from += columns)
        texels.set(mask.bytes.subarray(from, from + columns), 1 + width * (1 + y + height * (1 + z)));
  }
}
