import type { DataArrayTexture, DataTexture, Vector4 } from 'three';
import type { LampMasks } from './lamp-masks.js';
import type { FaceAtlas } from './face-atlas.js';

// The look of a voxel, which adapter/glsl-shading.ts and adapter/node-shading.ts both follow:
//
//   colour = (tile or material colour) × the voxel's tone
//   ambient = mix(lightFloor × (1 - daylight × FLOOR_YIELD), 1, sky² × skyBrightness × (1 - daylight × SKY_YIELD))
//   baked = (ambient + lamps × (LAMP_REACH - ambient)) × the side's shade
//   result = colour × occlusion × (the scene's lights + baked), and at least colour × glow
//
// `daylight`, 0 to 1, is how strong the scene's own ambient, hemisphere, directional and environment lights are. They
// stand for the sky, so the baked light gives way to them, and one level is well exposed with or without them.

// A vertex's `voxelData` is two words. The first is the index in the atlas of its quad's first face. The second is:
//
//   pinned along v and u:2 | corner:2 | faces along v, less one:5 | faces along u, less one:5 | look:15 | side:3
export const LAST_U_SHIFT = 18;
export const LAST_V_SHIFT = 23;
export const CORNER_SHIFT = 28;
export const PINNED_SHIFT = 30;

// For the quad of a block model it is:   v:7 | u:7 | surface:15 | MODEL_SIDE:3
export const U_SHIFT = 18;
export const V_SHIFT = 25;
/** A tile is this many units of u and v wide. */
export const UV_UNITS = 64;

/** A model's tiles shrink to no fewer texels than this, since the mipmaps of a thin stalk are too faint to be drawn. */
export const LEAST_MODEL_TEXELS = 16;

// Merged quads meet in T-junctions, where a rasteriser's rounding would leave pinholes. So the vertex shader moves each
// edge of an opaque quad outwards, within its plane, until it lies `GROWTH_PIXELS` further out on the screen. The
// distance is proportional to the vertex's w, which keeps it right along an edge that passes behind the eye.
//
// Where a door's face lies on a side of a piece, the door can hide the whole piece, and a quad that grew past that side
// would show around the door. Vertices there are pinned, and the quads of the next piece close the joint.

/** This covers the rounding of a rasteriser with four subpixel bits, the fewest that WebGL allows. */
export const GROWTH_PIXELS = 1 / 16;

/**
 * A corner that is on the screen moves by at most this many pixels. A sharp one would otherwise grow into a spike, which
 * shows even where its quad is hidden. The corner of an edge that passes behind the eye is exempt, since both ends of such
 * an edge must grow alike.
 */
export const MITER_LIMIT = 1 / 5;

/** For that limit, a corner is on the screen if it is within this share of the viewport's size from its centre. */
export const SCREEN_EXTENT = 0.55;

/** A quad that is seen edge-on grows by at most this many voxels, so that it never reaches through a wall. */
export const MAX_GROWTH = 0.45;

/** A quad also grows by this share of its distance from the origin, which covers the rounding of 32-bit floats. */
export const FLOAT_GROWTH = 2 ** -22;

/**
 * Chromium's software rasteriser smears a triangle that has a corner in the plane of the eye, where w is 0. A corner that
 * is within this many voxels of that plane is off the screen, and grows until it is out of the plane.
 */
export const EYE_PLANE_MARGIN = 2 ** -10;

export const SKY_YIELD = 0.85;
export const FLOOR_YIELD = 0.45;

/** How much of the baked light each side catches. It tells the sides apart where no light has a direction. */
export const SIDE_SHADES = [0.68, 0.68, 0.56, 1, 0.82, 0.82];

/** The light next to the strongest lamp. */
export const LAMP_REACH = 1.25;

/** The summed intensity of the scene's lights at which `daylight` is 1. */
export const FULL_DAYLIGHT = 2.5;

/** How far behind a face its voxel's tone is looked up: less than the thinnest shape. */
export const TONE_DEPTH = 1 / 32;

/** A voxel's tone is a hash of the sum of its coordinates times these. The sum is linear, so a quad steps through it. */
export const TONE_FACTORS = [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35];

/**
 * How many texels of slope a caster is moved away from the light. Front faces cast the shadows, and would otherwise
 * shade themselves wherever the filter reads the next texel.
 */
export const SHADOW_SLOPE_BIAS = 3;

/**
 * How many times further from a point light its casters are drawn. Its filter compares along a sphere, so even a face
 * with no slope in the map would shade itself. This is enough for maps from 256 texels.
 */
export const POINT_SHADOW_STRETCH = 1.006;

/** What both kinds of shader read. */
export interface ShadingInputs {
  atlas: FaceAtlas;
  lampMasks: LampMasks;
  palette: DataTexture;
  /** Each layer is a column of square tiles. */
  tiles?: DataArrayTexture;
  /** Whether any material has holes. Only then does a shader discard, which costs the early depth test. */
  holes: boolean;
  /** Whether voxels have been drawn with multisampling. GLSL then smooths the borders between colours, at a cost. */
  multisampled: boolean;
  /** A live uniform of the sky's brightness, the light floor, 1 for coloured light, and the tone variation. */
  settings: Vector4;
  /** Called if three's shaders are not as expected. */
  report: (error: Error) => void;
}
