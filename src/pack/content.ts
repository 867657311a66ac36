import type { Box, Vec3 } from '../voxels/box.js';

// What a level holds besides voxels, with every default filled in. Colours are sRGB 0xRRGGBB, lengths are in
// voxels, angles in degrees, and paths are relative to the level file (at run time, to the base URL).

export interface Fog {
  color: number;
  near: number;
  far: number;
}

export interface Sky {
  top: number;
  horizon: number;
  bottom: number;
  /** Scales the baked sky light, 0 to 1. */
  brightness: number;
}

export interface AuthoredLeaf extends Box {
  name: string;
  fog?: Fog;
}

/** A door blocks visibility and movement while it is closed. The bake treats every door as open. */
export interface Door extends Box {
  name: string;
  color: number;
  /** Whether it starts open. */
  open?: boolean;
  /** How it opens. By default a door with a `model` swings, and any other vanishes. */
  motion?: 'swing' | 'slide';
  /** The side of the box that it is hinged on, or slides towards. By default it is the low end of its width. */
  edge?: DoorEdge;
  /** How far it swings, 90 by default. A negative angle swings it the other way. */
  angle?: number;
  /** The milliseconds that it takes to open or close, 600 by default. */
  duration?: number;
  /** A `.gltf`, `.glb` or `.vox` file, which is stretched to fill the doorway. */
  model?: string;
  /** Set this to false for a door that can be seen through, such as a gate. It then blocks only movement. */
  occludes?: boolean;
  /** The Minecraft block that the bake made it from. */
  block?: string;
}

export type DoorEdge = '-x' | '+x' | '-y' | '+y' | '-z' | '+z';

export const DEFAULT_DOOR_COLOR = 0x7a5230;

export const doorMotion = ({ motion, model }: Door): Door['motion'] => motion ?? (model ? 'swing' : undefined);

export const doorOccludes = ({ occludes }: Door): boolean => occludes !== false;

export interface Prop {
  name?: string;
  /** A `.gltf`, `.glb` or `.vox` file. */
  model: string;
  position: Vec3;
  /** Euler angles, applied in three's default XYZ order. */
  rotation: Vec3;
  scale: Vec3;
  /** If true, the prop is never culled by occlusion and never unloaded. */
  alwaysDrawn: boolean;
  /** Whether it stops a walker. */
  collides: boolean;
  /** Simpler versions, nearest first. One with no `model` is generated, keeping `ratio` of the triangles. */
  lods: { distance: number; model?: string; ratio?: number }[];
}

export interface PlacedProp extends Prop {
  /** The box around the placed model and its LODs, so that it can be culled before it is fetched. */
  bounds: Box;
}

export interface Light {
  name?: string;
  type: 'point' | 'spot' | 'directional';
  position: Vec3;
  /** Where a spot or directional light shines. */
  direction: Vec3;
  color: number;
  intensity: number;
  /** How far a point or spot light reaches. */
  range: number;
  /** The half angle of a spot light's cone. */
  angle: number;
  shadows: boolean;
}

/** An entity stands for any object of the game's own. It is awake while its box can be seen. */
export interface Entity {
  name?: string;
  type: string;
  /** The centre of its box. */
  position: Vec3;
  size: Vec3;
  data: Record<string, unknown>;
}

export interface Start {
  /** The position of the player's feet. */
  position: Vec3;
  /** The rotation about +Y. At 0 the player looks along -Z. */
  yaw: number;
  /** The height of a body that suits the level's scale. */
  height: number;
}

/** One stop of a guided tour. The eye moves in a straight line from each stop to the next. */
export interface TourStop {
  position: Vec3;
  lookAt: Vec3;
  caption?: string;
}

/** The images that `Material.tiles` indexes: an atlas that is read row by row, or one file for each tile. */
export type Textures = { atlas: string; tileSize: number } | { tiles: string[] };

/** What an author adds to a voxel model. */
export interface LevelDesign {
  leaves: AuthoredLeaf[];
  doors: Door[];
  props: Prop[];
  lights: Light[];
  entities: Entity[];
  tour: TourStop[];
  fog?: Fog;
  sky?: Sky;
  start?: Partial<Start>;
  textures?: Textures;
}

/** A design as baked. Authored leaf `i` is leaf `i` of the level. */
export interface LevelContent extends Omit<LevelDesign, 'props' | 'start'> {
  props: PlacedProp[];
  start: Start;
  /** The baked voxel light at each prop and door, so that they can be lit without loading the voxels there. */
  bakedLight: { props: number[]; doors: number[] };
}
