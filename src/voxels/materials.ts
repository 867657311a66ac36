/** The id of empty space. `materials[AIR]` is always `AIR_MATERIAL`. */
export const AIR = 0;

export const MAX_MATERIALS = 32_768;

/** Shapes are measured in this fraction of a voxel. */
export const SHAPE_UNITS = 16;

/** One box of a shape, in sixteenths of a voxel from its low corner, each 0 to 16. */
export type ShapeBox = [x0: number, y0: number, z0: number, x1: number, y1: number, z1: number];

/** The sides of a voxel. Side `s` has its normal along axis `s >> 1`, positive where `s` is odd. */
export const SIDES = ['west', 'east', 'bottom', 'top', 'north', 'south'] as const;

export type Side = (typeof SIDES)[number];

/** One quad of a block's model. It may lie at any angle, but never outside its voxel. */
export interface ModelQuad {
  /** The x, y and z of four corners, in sixteenths. Its triangles, anticlockwise from the front, are 0 1 2 and 2 1 3. */
  corners: number[];
  tile?: number;
  /** Where each corner lies in the tile, in sixteenths from its bottom left. */
  uv?: number[];
  /** A quad with a colour of its own does not glow. Without one or a tile, it has the material's. */
  color?: number;
  /** The index of a side. The quad is left out where an occluder lies on that side. */
  cull?: number;
  /** Whether it is lit as a floor is, whichever way it faces. */
  litFromAbove?: boolean;
}

export interface Material {
  /** `minecraft:oak_stairs`, or `color-12` from a MagicaVoxel palette. Shapes of one block share a name. */
  name: string;
  /** sRGB, 0xRRGGBB. */
  color: number;
  /** `cutout` has holes where its texture does; `translucent` is blended. Neither occludes. */
  kind: 'air' | 'opaque' | 'cutout' | 'translucent';
  /** 0 to 1, for translucent materials. */
  opacity: number;
  /** The light level that it gives off, 0 to 15, in its own colour. */
  emissive: number;
  /** Whether it stops a walker. */
  solid: boolean;
  /** A full cube where absent. */
  shape?: ShapeBox[];
  /** If given, the shape's boxes collide up to this height in voxels, at most 2. Nobody can step over a fence of 1.5. */
  collisionHeight?: number;
  /** The tile of the level's texture set on each side, in the order of `SIDES`; -1 for none. */
  tiles?: number[];
  /** These quads are drawn in place of the `shape`, which a material with a model must have, and which still collides. */
  model?: ModelQuad[];
  /** The id of the translucent material that fills the rest of the voxel. Water itself names its own id. */
  fluid?: number;
  /** A Minecraft block's properties in alphabetical order, such as `facing=east,half=top`. */
  state?: string;
  /** The `variant` by which a level file's edit finds it. By default that is its place among the materials of its name. */
  variant?: number;
}

export function createMaterial(name: string, color: number, options: Partial<Material> = {}): Material {
  const opacity = options.kind === 'translucent' ? 0.4 : 1;
  return { name, color, kind: 'opaque', opacity, emissive: 0, solid: true, ...options };
}

export const AIR_MATERIAL: Material = createMaterial('air', 0, { kind: 'air', opacity: 0, solid: false });

/** Only opaque full cubes stop sight. */
export const occludes = (material: Material): boolean => material.kind === 'opaque' && material.shape === undefined;

/** 1 at the id of each material that occludes. */
export const occluderTable = (materials: readonly Material[]): Uint8Array =>
  Uint8Array.from(materials, (material) => Number(occludes(material)));

const MIDDLE = SHAPE_UNITS / 2;

/** Whether a material fills the middle of its voxel above half height. Slabs, carpets and open doors do not. */
export const blocksWalk = ({ solid, shape }: Material): boolean =>
  solid &&
  (shape?.some(
    ([x0, , z0, x1, y1, z1]) => y1 > MIDDLE && x0 <= MIDDLE && x1 >= MIDDLE && z0 <= MIDDLE && z1 >= MIDDLE,
  ) ??
    true);
