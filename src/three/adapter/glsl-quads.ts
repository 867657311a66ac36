import { MAX_LIGHT } from '../../light/light-value.js';
import { MODEL_SIDE } from '../../mesh/block-models.js';
import { DARKEST_CORNER } from '../../mesh/piece-mesh.js';
import { CHUNK_SIZE } from '../../voxels/chunk-store.js';
import { ROW_BITS } from '../material/face-atlas.js';
import { MATERIALS_PER_ROW, MATERIAL_TEXELS } from '../material/palette.js';
import {
  CORNER_SHIFT,
  EYE_PLANE_MARGIN,
  FLOAT_GROWTH,
  GROWTH_PIXELS,
  LAST_U_SHIFT,
  LAST_V_SHIFT,
  LEAST_MODEL_TEXELS,
  MAX_GROWTH,
  MITER_LIMIT,
  PINNED_SHIFT,
  SCREEN_EXTENT,
  SIDE_SHADES,
  TONE_DEPTH,
  TONE_FACTORS,
  UV_UNITS,
  U_SHIFT,
  V_SHIFT,
} from '../material/shading.js';

// The GLSL that grows quads, and that looks up the colour, light and ambient occlusion of each fragment.

export const float = (value: number): string => value.toExponential(7);

export const MAIN = 'void main() {';

const [WEST, , BOTTOM, TOP, NORTH] = SIDE_SHADES.map(float);

export const sideShade = (normal: string): string =>
  `dot(${normal} * ${normal}, vec3(${WEST}, ${normal}.y > 0.0 ? ${TOP} : ${BOTTOM}, ${NORTH}))`;

// The local `position` hides the attribute, so three's own code and the user's work with the grown quad.
export const growthMain = (grows: boolean): string => /* glsl */ `
attribute uvec2 voxelData;
uniform vec4 voxelViewport;
vec3 voxelToPixels(vec3 point, float w) {
  return (projectionMatrix * (modelViewMatrix * vec4(point, w))).xyw * vec3(0.5 * voxelViewport.zw, 1.0);
}
vec2 voxelGrowthOf(vec3 point, vec3 u, vec3 v, vec2 outwards, vec2 size) {
  vec3 at = voxelToPixels(point, 1.0), alongU = voxelToPixels(u, 0.0), alongV = voxelToPixels(v, 0.0);
  vec3 edgeU = cross(at, alongU), edgeV = cross(at, alongV);
  vec2 wanted = ${float(GROWTH_PIXELS)} * vec2(length(edgeV.xy), length(edgeU.xy)) / max(abs(dot(edgeU, alongV)), 1e-20);
  vec2 slopes = abs(vec2(alongU.z, alongV.z)), farthest = max(${float(CHUNK_SIZE)} * slopes.yx, abs(at.z) + 1e-9);
  vec2 steeper = slopes.x > slopes.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
  vec2 offEyePlane = ${float(2 * EYE_PLANE_MARGIN)} * steeper * vec2(lessThan(vec2(abs(at.z)), ${float(EYE_PLANE_MARGIN)} * slopes));
  vec2 growth = outwards * at.z * min(wanted, ${float(MAX_GROWTH)} / farthest);
  vec2 nextW = at.z - outwards * size * vec2(alongU.z, alongV.z);
  if (all(lessThan(abs(at.xy), ${float(SCREEN_EXTENT)} * at.z * voxelViewport.zw)) && min(nextW.x, nextW.y) > 0.0)
    growth /= max(1.0, length(growth.x * edgeU.xy + growth.y * edgeV.xy) / (${float(MITER_LIMIT)} * at.z * at.z));
  return growth + outwards * (${float(FLOAT_GROWTH)} * length(point) + offEyePlane);
}
${MAIN}
  mat2x3 voxelAxes = mat2x3(1.0 - abs(normal.x), abs(normal.x), 0.0, 0.0, abs(normal.z), 1.0 - abs(normal.z));
  vec2 voxelCorner = vec2(voxelData.yy >> uvec2(${CORNER_SHIFT}, ${CORNER_SHIFT + 1}) & 1u);
  vec2 voxelOutwards = (2.0 * voxelCorner - 1.0) * vec2(~voxelData.yy >> uvec2(${PINNED_SHIFT}, ${PINNED_SHIFT + 1}) & 1u);
  vec2 voxelSize = vec2(voxelData.yy >> uvec2(${LAST_U_SHIFT}, ${LAST_V_SHIFT}) & 31u) + 1.0;
  bool voxelIsModel = (voxelData.y & 7u) == ${MODEL_SIDE}u;
  vec2 voxelInPlane = position * voxelAxes;
  vec2 voxelGrowth = ${grows ? 'voxelIsModel ? vec2(0.0) : voxelGrowthOf(position, voxelAxes[0], voxelAxes[1], voxelOutwards, voxelSize)' : 'vec2(0.0)'};
  vec3 voxelPosition = position + voxelAxes * voxelGrowth;
  vec3 position = voxelPosition;
`;

export const VARYINGS = /* glsl */ `
flat varying highp ivec3 vVoxelQuad;
flat varying vec4 vVoxelLook;
flat varying highp uvec3 vVoxelSeed;
flat varying float vVoxelShade;
varying vec2 vVoxelCell;
#ifdef VOXEL_TILES
  varying vec2 vVoxelUv;
  flat varying int vVoxelIsModel;
#endif
`;

export const VERTEX_DECLARATIONS = /* glsl */ `
uniform highp sampler2D voxelPalette;
uint voxelSeedOf(vec3 voxel) {
  uvec3 terms = uvec3(ivec3(voxel)) * uvec3(${TONE_FACTORS.join('u, ')}u);
  return terms.x + terms.y + terms.z;
}
`;

// `vVoxelCell` counts voxels from the quad's first face. The local `uv` hides the attribute of that name.
export const VERTEX_LOOKUP = /* glsl */ `
  int voxelStyle = int(voxelData.y), voxelLook = voxelStyle >> 3 & 32767;
  ivec2 voxelTexel = ivec2(voxelLook % ${MATERIALS_PER_ROW} * ${MATERIAL_TEXELS} + (voxelStyle & 7), voxelLook / ${MATERIALS_PER_ROW});
  vVoxelLook = texelFetch(voxelPalette, voxelTexel, 0);
  vVoxelShade = ${sideShade('normal')};
  vVoxelQuad = ivec3(voxelSize - 1.0, voxelData.x);
  vVoxelCell = mix(fract(voxelInPlane), voxelSize - fract(-voxelInPlane), voxelCorner) + voxelGrowth;
  vec3 voxelFirst = floor(position - voxelAxes * (vVoxelCell - 0.5) - normal * ${float(TONE_DEPTH)});
  vVoxelSeed = uvec3(voxelSeedOf(voxelAxes[0]), voxelSeedOf(voxelAxes[1]), voxelSeedOf(voxelFirst));
  vec2 uv = vec2(
    dot(position, vec3(normal.z + abs(normal.y), 0.0, -normal.x)),
    dot(position, vec3(0.0, 1.0 - abs(normal.y), -normal.y)));
  if (voxelIsModel) {
    vVoxelQuad.xy = ivec2(0);
    vVoxelCell = vec2(0.5);
    vVoxelSeed = uvec3(0u);
    uv = vec2(voxelData.yy >> uvec2(${U_SHIFT}, ${V_SHIFT}) & 127u) / ${float(UV_UNITS)};
  }
  #ifdef VOXEL_TILES
    vVoxelUv = uv;
    vVoxelIsModel = int(voxelIsModel);
  #endif
`;

// mesh/face-texels.ts has the layout of a texel.
export const FRAGMENT_MAIN = /* glsl */ `
uniform highp usampler2DArray voxelFaces;
uniform int voxelPageBits;
#ifdef VOXEL_TILES
  uniform highp sampler2DArray voxelTiles;
  // Where a tile cannot wrap, its coordinates stay far enough inside it that the filter reads nothing beyond.
  vec4 voxelTileAt(vec2 uv, float tile, bool isModel) {
    vec2 size = vec2(textureSize(voxelTiles, 0).xy), dx = dFdx(uv), dy = dFdy(uv);
    float rows = size.y / size.x, span = max(max(length(dx), length(dy)), 1e-9);
    float kept = min(span, isModel ? ${float(1 / LEAST_MODEL_TEXELS)} : 1.0), inset = clamp(kept, 0.5 / size.x, 0.5);
    if (isModel) uv = clamp(uv, 0.5 * inset, 1.0 - 0.5 * inset);
    else if (rows > 1.0) uv.y = clamp(fract(uv.y), inset, 1.0 - inset);
    vec2 scale = vec2(1.0, 1.0 / rows), shrink = scale * kept / span;
    return textureGrad(voxelTiles, vec3((uv + vec2(0.0, mod(tile, rows))) * scale, floor(tile / rows)), dx * shrink, dy * shrink);
  }
#endif
uvec4 voxelFaceAt(ivec2 cell) {
  int index = vVoxelQuad.z + cell.x + cell.y * (vVoxelQuad.x + 1), row = index >> ${ROW_BITS};
  return texelFetch(voxelFaces, ivec3(index & ${2 ** ROW_BITS - 1}, row & (1 << voxelPageBits) - 1, row >> voxelPageBits), 0);
}
vec3 voxelColorOf(uvec4 face, ivec2 cell) {
  uvec4 parts = (face & 0xc0c0c0u) >> uvec4(6, 4, 2, 0);
  uint seed = vVoxelSeed.z + uint(cell.x) * vVoxelSeed.x + uint(cell.y) * vVoxelSeed.y;
  float tone = float(int((seed ^ seed >> 15) * ${TONE_FACTORS[0]}u)) * ${float(2 ** -31)};
  ivec3 root = ivec3(parts.x | parts.y | parts.z | parts.w) >> ivec3(0, 8, 16) & 255;
  return vec3(root * root) * ((1.0 + tone * voxelSettings.w) * ${float(1 / 255 ** 2)});
}
// Multisampling smooths only the edges of triangles, so this blends in the faces that a pixel also covers.
vec3 voxelSmoothColor(vec3 own, ivec2 cell, vec2 within) {
  vec2 share = saturate(0.5 - min(within, 1.0 - within) / clamp(fwidth(vVoxelCell), 1e-6, 1.0));
  if (share == vec2(0.0)) return own;
  ivec2 far = clamp(cell + 2 * ivec2(step(0.5, within)) - 1, ivec2(0), vVoxelQuad.xy);
  ivec2 alongU = ivec2(far.x, cell.y), alongV = ivec2(cell.x, far.y);
  return mix(
    mix(own, voxelColorOf(voxelFaceAt(alongU), alongU), share.x),
    mix(voxelColorOf(voxelFaceAt(alongV), alongV), voxelColorOf(voxelFaceAt(far), far), share.x), share.y);
}
// Two channels are blended at once, each in half a word. The weights of the corners add up to 1,024.
uint voxelBlend(uvec4 corners, uvec4 weights) {
  uvec4 terms = corners * weights;
  return terms.x + terms.y + terms.z + terms.w;
}
${MAIN}
  ivec2 voxelCell = clamp(ivec2(vVoxelCell), ivec2(0), vVoxelQuad.xy);
  vec2 voxelWithin = saturate(vVoxelCell - vec2(voxelCell));
  uvec4 voxelFace = voxelFaceAt(voxelCell);
  uvec2 voxelFar = uvec2(ivec2(voxelWithin * 32.0 + 0.5)), voxelNear = 32u - voxelFar;
  uvec4 voxelWeights = uvec2(voxelNear.x, voxelFar.x).xyxy * uvec2(voxelNear.y, voxelFar.y).xxyy;
  uint voxelGreenBlue = voxelBlend(voxelFace & 0x3f003fu, voxelWeights);
  uint voxelSkyRed = voxelBlend(voxelFace >> 8 & 0x3f003fu, voxelWeights);
  vec4 voxelLight = vec4(ivec4(voxelSkyRed & 0xffffu, voxelGreenBlue >> 16, voxelGreenBlue & 0xffffu, voxelSkyRed >> 16)) * ${float(1 / (3072 * MAX_LIGHT))};
  float voxelOcclusion = 1.0 - float(int(voxelBlend(voxelFace >> 30, voxelWeights))) * ${float((1 - DARKEST_CORNER) / 3072)};
  vec4 voxelColor = vec4(voxelColorOf(voxelFace, voxelCell), vVoxelLook.w);
  #ifdef VOXEL_MULTISAMPLED
    voxelColor.rgb = voxelSmoothColor(voxelColor.rgb, voxelCell, voxelWithin);
  #endif
  #ifdef VOXEL_TILES
    vec4 voxelTile = voxelTileAt(vVoxelUv, vVoxelLook.x, vVoxelIsModel == 1);
    if (vVoxelLook.x >= 0.0) {
      voxelColor = vec4(voxelTile.rgb, vVoxelLook.w * voxelTile.a);
      #ifdef VOXEL_HOLES
        if (vVoxelLook.z > 0.0 && voxelTile.a < 0.5) discard;
      #endif
    }
  #endif
`;
