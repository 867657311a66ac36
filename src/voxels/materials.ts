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
