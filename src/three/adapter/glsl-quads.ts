import { MAX_LIGHT } from '../../light/light-value.js';
import { MODEL_SIDE } from '../../mesh/block-models.js';
import { CORNER_BIAS, DARKEST_CORNER } from '../../mesh/piece-mesh.js';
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
  PINNED_SHIFT,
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
vec2 voxelGrowthOf(vec3 point, vec3 u, vec3 v) {
  vec3 at = voxelToPixels(point, 1.0), alongU = voxelToPixels(u, 0.0), alongV = voxelToPixels(v, 0.0);
  vec3 edgeU = cross(at, alongU), edgeV = cross(at, alongV);
  vec2 wanted = ${float(GROWTH_PIXELS)} * vec2(length(edgeV.xy), length(edgeU.xy)) / max(abs(dot(edgeU, alongV)), 1e-20);
  vec2 slopes = abs(vec2(alongU.z, alongV.z)), farthest = max(${float(CHUNK_SIZE)} * slopes.yx, abs(at.z) + 1e-9);
  vec2 steeper = slopes.x > slopes.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
  vec2 offEyePlane = ${float(2 * EYE_PLANE_MARGIN)} * steeper * vec2(lessThan(vec2(abs(at.z)), ${float(EYE_PLANE_MARGIN)} * slopes));
  return at.z * min(wanted, ${float(MAX_GROWTH)} / farthest) + ${float(FLOAT_GROWTH)} * length(point) + offEyePlane;
}
${MAIN}
  mat2x3 voxelAxes = mat2x3(1.0 - abs(normal.x), abs(normal.x), 0.0, 0.0, abs(normal.z), 1.0 - abs(normal.z));
  vec2 voxelCorner = vec2(voxelData.yy >> uvec2(${CORNER_SHIFT}, ${CORNER_SHIFT + 1}) & 1u);
  vec2 voxelOutwards = (2.0 * voxelCorner - 1.0) * vec2(~voxelData.yy >> uvec2(${PINNED_SHIFT}, ${PINNED_SHIFT + 1}) & 1u);
  bool voxelIsModel = (voxelData.y & 7u) == ${MODEL_SIDE}u;
  vec2 voxelInPlane = position * voxelAxes;
  vec2 voxelGrowth = ${grows ? 'voxelIsModel ? vec2(0.0) : voxelOutwards * voxelGrowthOf(position, voxelAxes[0], voxelAxes[1])' : 'vec2(0.0)'};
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
  vVoxelQuad = ivec3(ivec2(voxelStyle) >> ivec2(${LAST_U_SHIFT}, ${LAST_V_SHIFT}) & 31, voxelData.x);
  vVoxelCell = mix(fract(voxelInPlane), vec2(vVoxelQuad.xy + 1) - fract(-voxelInPlane), voxelCorner) + voxelGrowth;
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

// mesh/piece-mesh.ts has the layout of a face.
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
uvec3 voxelFaceAt(ivec2 cell) {
  int index = vVoxelQuad.z + cell.x + cell.y * (vVoxelQuad.x + 1), row = index >> ${ROW_BITS};
  ivec3 texel = ivec3(3 * (index & ${2 ** ROW_BITS - 1}) >> 1, row & (1 << voxelPageBits) - 1, row >> voxelPageBits);
  uvec4 words = uvec4(texelFetch(voxelFaces, texel, 0).xy, texelFetch(voxelFaces, texel + ivec3(1, 0, 0), 0).xy);
  return (index & 1) == 0 ? words.xyz : words.yzw;
}
vec3 voxelColorOf(uvec3 face, ivec2 cell) {
  uint seed = vVoxelSeed.z + uint(cell.x) * vVoxelSeed.x + uint(cell.y) * vVoxelSeed.y;
  float tone = float(int((seed ^ seed >> 15) * ${TONE_FACTORS[0]}u)) * ${float(2 ** -31)};
  ivec3 root = ivec3(face.z) >> ivec3(0, 8, 16) & 255;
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
// The channels stay packed while they are blended, in 32nds of a face: four to a word along u, then two along v.
vec4 voxelLightOf(uvec2 words, vec2 within) {
  uvec2 weight = uvec2(ivec2(within * 32.0 + 0.5));
  uvec2 low = words & 0x07070707u, rows = (low << 5) + ((words >> 3 & 0x07070707u) - low) * weight.x;
  uint levels = words.x >> 6 & 0x03030303u | words.y >> 4 & 0x0c0c0c0cu;
  uvec2 near = uvec2(rows.x, rows.x >> 8) & 0xff00ffu, far = uvec2(rows.y, rows.y >> 8) & 0xff00ffu;
  uvec2 pairs = (near << 5) + (far - near) * weight.y + (uvec2(levels, levels >> 8) & 0xff00ffu) * 3072u;
  vec4 thirds = vec4(ivec4(pairs.y & 0xffffu, pairs.x >> 16, pairs.x & 0xffffu, pairs.y >> 16));
  return thirds * ${float(1 / (3072 * MAX_LIGHT))} - ${float(CORNER_BIAS / (3 * MAX_LIGHT))};
}
${MAIN}
  ivec2 voxelCell = clamp(ivec2(vVoxelCell), ivec2(0), vVoxelQuad.xy);
  vec2 voxelWithin = saturate(vVoxelCell - vec2(voxelCell));
  uvec3 voxelFace = voxelFaceAt(voxelCell);
  vec4 voxelLight = voxelLightOf(voxelFace.xy, voxelWithin);
  vec4 voxelCorners = vec4(ivec4(voxelFace.z) >> ivec4(24, 28, 26, 30) & 3);
  vec2 voxelRows = mix(voxelCorners.xy, voxelCorners.zw, voxelWithin.x);
  float voxelOcclusion = 1.0 - mix(voxelRows.x, voxelRows.y, voxelWithin.y) * ${float((1 - DARKEST_CORNER) / 3)};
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
