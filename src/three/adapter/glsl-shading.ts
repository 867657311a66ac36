import { type Material, type WebGLProgramParametersWithUniforms as Shader, Vector4, type WebGLRenderer } from 'three';
import { MAX_LIGHT } from '../../light/light-value.js';
import { CORNER_BIAS, DARKEST_CORNER } from '../../mesh/piece-mesh.js';
import { CHUNK_SIZE } from '../../voxels/chunk-store.js';
import { ROW_BITS } from '../material/face-atlas.js';
import { MATERIALS_PER_ROW, MATERIAL_TEXELS } from '../material/palette.js';
import {
  CORNER_SHIFT,
  FLOAT_GROWTH,
  FLOOR_YIELD,
  FULL_DAYLIGHT,
  GROWTH_PIXELS,
  LAMP_REACH,
  LAST_U_SHIFT,
  LAST_V_SHIFT,
  MAX_GROWTH,
  POINT_SHADOW_STRETCH,
  SIDE_SHADES,
  SKY_YIELD,
  type ShadingInputs,
  TONE_DEPTH,
  TONE_FACTORS,
} from '../material/shading.js';
import { maskLamps } from './glsl-lamps.js';
import { type ReportError, incompatibility } from './renderers.js';

const float = (value: number): string => value.toExponential(7);

const MAIN = 'void main() {';

const [WEST, , BOTTOM, TOP, NORTH] = SIDE_SHADES.map(float);

const sideShade = (normal: string): string =>
  `dot(${normal} * ${normal}, vec3(${WEST}, ${normal}.y > 0.0 ? ${TOP} : ${BOTTOM}, ${NORTH}))`;

// The local `position` hides the attribute, so three's own code and the user's work with the grown quad.
const growthMain = (grows: boolean): string => /* glsl */ `
attribute uvec2 voxelData;
uniform vec4 voxelViewport;
vec3 voxelToPixels(vec3 point, float w) {
  return (projectionMatrix * (modelViewMatrix * vec4(point, w))).xyw * vec3(0.5 * voxelViewport.zw, 1.0);
}
vec2 voxelGrowthOf(vec3 point, vec3 u, vec3 v) {
  vec3 at = voxelToPixels(point, 1.0), alongU = voxelToPixels(u, 0.0), alongV = voxelToPixels(v, 0.0);
  vec3 edgeU = cross(at, alongU), edgeV = cross(at, alongV);
  vec2 wanted = ${float(GROWTH_PIXELS)} * vec2(length(edgeV.xy), length(edgeU.xy)) / max(abs(dot(edgeU, alongV)), 1e-20);
  vec2 farthest = max(${float(CHUNK_SIZE)} * abs(vec2(alongV.z, alongU.z)), abs(at.z) + 1e-9);
  return at.z * min(wanted, ${float(MAX_GROWTH)} / farthest) + ${float(FLOAT_GROWTH)} * length(point);
}
${MAIN}
  mat2x3 voxelAxes = mat2x3(1.0 - abs(normal.x), abs(normal.x), 0.0, 0.0, abs(normal.z), 1.0 - abs(normal.z));
  vec2 voxelCorner = vec2(voxelData.yy >> uvec2(${CORNER_SHIFT}, ${CORNER_SHIFT + 1}) & 1u);
  vec2 voxelInPlane = position * voxelAxes;
  vec2 voxelGrowth = ${grows ? '(2.0 * voxelCorner - 1.0) * voxelGrowthOf(position, voxelAxes[0], voxelAxes[1])' : 'vec2(0.0)'};
  vec3 voxelPosition = position + voxelAxes * voxelGrowth;
  vec3 position = voxelPosition;
`;

const VARYINGS = /* glsl */ `
flat varying highp ivec3 vVoxelQuad;
flat varying vec4 vVoxelLook;
flat varying highp uvec3 vVoxelSeed;
flat varying float vVoxelShade;
varying vec2 vVoxelCell;
#ifdef VOXEL_TILES
  varying vec2 vVoxelUv;
#endif
`;

const VERTEX_DECLARATIONS = /* glsl */ `
uniform highp sampler2D voxelPalette;
uint voxelSeedOf(vec3 voxel) {
  uvec3 terms = uvec3(ivec3(voxel)) * uvec3(${TONE_FACTORS.join('u, ')}u);
  return terms.x + terms.y + terms.z;
}
`;

// `vVoxelCell` counts voxels from the quad's first face. The local `uv` hides the attribute of that name.
const VERTEX_LOOKUP = /* glsl */ `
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
  #ifdef VOXEL_TILES
    vVoxelUv = uv;
  #endif
`;

// mesh/piece-mesh.ts has the layout of a face.
const FRAGMENT_MAIN = /* glsl */ `
uniform highp usampler2DArray voxelFaces;
uniform int voxelPageBits;
#ifdef VOXEL_TILES
  uniform highp sampler2DArray voxelTiles;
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
  #ifdef VOXEL_TILES
    vec4 voxelTile = texture(voxelTiles, vec3(vVoxelUv, vVoxelLook.x));
    if (vVoxelLook.x >= 0.0) {
      voxelColor = vec4(voxelTile.rgb, vVoxelLook.w * voxelTile.a);
      #ifdef VOXEL_HOLES
        if (vVoxelLook.z > 0.0 && voxelTile.a < 0.5) discard;
      #endif
    }
  #endif
`;

const LIGHT_FUNCTION = /* glsl */ `
uniform vec4 voxelSettings;
vec3 voxelBakedLight(vec4 levels, float daylight) {
  daylight = saturate(daylight);
  float sky = pow2(levels.a) * voxelSettings.x * (1.0 - daylight * ${float(SKY_YIELD)});
  float ambient = mix(voxelSettings.y * (1.0 - daylight * ${float(FLOOR_YIELD)}), 1.0, sky);
  float lamp = max3(levels.rgb);
  vec3 lamps = lamp * mix(vec3(lamp), levels.rgb, voxelSettings.z);
  return ambient + lamps * max(0.0, ${float(LAMP_REACH)} - ambient);
}
`;

const sumOf = (lights: string, count: string, color: string): string => /* glsl */ `
  #if ${count} > 0
    for (int i = 0; i < ${count}; i++) voxelDaylight += max3(${lights}[i].${color});
  #endif`;

const DAYLIGHT = /* glsl */ `
  float voxelDaylight = max3(ambientLightColor);
  ${sumOf('directionalLights', 'NUM_DIR_LIGHTS', 'color')}
  ${sumOf('sunLights', 'NUM_SUN_LIGHTS', 'color')}
  ${sumOf('hemisphereLights', 'NUM_HEMI_LIGHTS', 'skyColor')}
  voxelDaylight /= ${float(FULL_DAYLIGHT)};
  #ifdef USE_ENVMAP
    voxelDaylight += envMapIntensity;
  #endif
`;

const radiance = (daylight: string): string =>
  `diffuseColor.rgb * max(voxelBakedLight(voxelLight, ${daylight}) * vVoxelShade * voxelOcclusion, vVoxelLook.y)`;

const LIT = /* glsl */ `${DAYLIGHT}
  totalEmissiveRadiance += ${radiance('voxelDaylight')};
  diffuseColor.rgb *= voxelOcclusion;
`;

const UNLIT = /* glsl */ `
  diffuseColor.rgb = ${radiance('0.0')};
`;

const LIT_MODEL = /* glsl */ `${DAYLIGHT}
  vec3 voxelFacing = normalize((vec4(normal, 0.0) * viewMatrix).xyz);
  float voxelSide = ${sideShade('voxelFacing')};
  totalEmissiveRadiance += diffuseColor.rgb * voxelBakedLight(saturate(vVoxelLight), voxelDaylight) * voxelSide;
`;

/** Replaces lines of three's shader source, and reports any that is no longer there. `$&` stands for the line itself. */
function rewrite(source: string, report: ReportError, replacements: Record<string, string>): string {
  for (const [line, replacement] of Object.entries(replacements)) {
    if (!source.includes(line)) report(incompatibility(`The material's shader has no "${line}"`));
    source = source.replace(line, replacement);
  }
  return source;
}

/** Makes any shader but a raw one grow the quads that it draws, which closes their T-junctions. */
export function growQuads(shader: Shader, renderer: WebGLRenderer, main = growthMain(true)): void {
  const viewport = new Vector4();
  const voxelViewport = {
    get value() {
      return renderer.getCurrentViewport(viewport);
    },
  };
  // A `ShaderMaterial` passes its own uniforms, which must not change.
  shader.uniforms = { ...shader.uniforms, voxelViewport };
  shader.vertexShader = shader.vertexShader.replace(/void\s+main\s*\(\s*(void)?\s*\)\s*{/, main);
}

/** Adds to three's shader around its includes and removes none, so that the user's own replacements still match. */
function patch(shader: Shader, renderer: WebGLRenderer, inputs: ShadingInputs, grows: boolean): void {
  const { atlas, palette, tiles, holes, settings, report } = inputs;
  const voxelPageBits = {
    get value() {
      return atlas.pageBits;
    },
  };
  Object.assign(shader.uniforms, {
    voxelFaces: { value: atlas.texture },
    voxelPageBits,
    voxelPalette: { value: palette },
    voxelTiles: { value: tiles },
    voxelSettings: { value: settings },
  });
  // Shaders are compiled again after a lost context, which has also lost the atlas.
  if (!renderer.properties.has(atlas.texture)) atlas.uploadAllPages();
  growQuads(shader, renderer, VERTEX_DECLARATIONS + growthMain(grows) + VERTEX_LOOKUP);
  const header = `${tiles ? '#define VOXEL_TILES' : ''}\n${holes ? '#define VOXEL_HOLES' : ''}${VARYINGS}`;
  shader.vertexShader = header + shader.vertexShader;
  shader.fragmentShader =
    header +
    rewrite(shader.fragmentShader, report, {
      [MAIN]: LIGHT_FUNCTION + FRAGMENT_MAIN,
      '#include <map_fragment>': 'diffuseColor *= voxelColor;\n$&',
    });
}

function patchLighting(shader: Shader, { lampMasks, report }: ShadingInputs): void {
  const isLit = shader.fragmentShader.includes('#include <lights_pars_begin>');
  shader.fragmentShader = rewrite(
    shader.fragmentShader,
    report,
    isLit
      ? { '#include <emissivemap_fragment>': `$&${LIT}`, ...maskLamps(shader, lampMasks) }
      : { '#include <specularmap_fragment>': `$&${UNLIT}` },
  );
}

function patchModel(shader: Shader, { lampMasks, settings, report }: ShadingInputs): void {
  shader.uniforms.voxelSettings = { value: settings };
  const varying = 'varying vec4 vVoxelLight;\n';
  shader.vertexShader = rewrite(shader.vertexShader, report, {
    [MAIN]: `${varying}attribute vec4 bakedLight;\n$&\nvVoxelLight = bakedLight;`,
  });
  shader.fragmentShader = rewrite(shader.fragmentShader, report, {
    [MAIN]: `${varying}${LIGHT_FUNCTION}$&`,
    '#include <emissivemap_fragment>': `$&${LIT_MODEL}`,
    ...maskLamps(shader, lampMasks),
  });
}

type Hook = Material['onBeforeCompile'];

interface Extensible {
  onBeforeCompile: Hook;
  customProgramCacheKey: () => string;
  needsUpdate: boolean;
}

/** Runs `first` on a material's shader ahead of its `onBeforeCompile`, even one that is assigned later. */
function extend(material: Extensible, name: string, first: Hook): void {
  const { onBeforeCompile, customProgramCacheKey: ownKey } = material;
  const chain =
    (next: Hook): Hook =>
    (shader, renderer) => {
      // A hook that calls the one it replaced gets here twice.
      if (!('voxelSettings' in shader.uniforms)) first(shader, renderer);
      next.call(material, shader, renderer);
    };
  let hook = chain(onBeforeCompile);
  let sources = onBeforeCompile.toString();
  Object.defineProperty(material, 'onBeforeCompile', {
    configurable: true,
    get: () => hook,
    set: (next: Hook) => {
      hook = chain(next);
      sources += next.toString();
    },
  });
  material.customProgramCacheKey = function (): string {
    return name + sources + ownKey.call(this);
  };
  material.needsUpdate = true;
}

/** Makes one of three's mesh materials draw voxels under `WebGLRenderer`. Blended quads must not overlap, so only opaque ones grow. */
export function addGlslShading(material: Material, inputs: ShadingInputs, isOpaque: boolean): void {
  extend(material, `voxels ${!!inputs.tiles} ${inputs.holes} ${isOpaque}`, (shader, renderer) => {
    patch(shader, renderer, inputs, isOpaque);
    patchLighting(shader, inputs);
  });
}

const STRETCHED = `gl_Position = projectionMatrix * vec4(mvPosition.xyz * ${float(POINT_SHADOW_STRETCH)}, 1.0);`;

/** Makes a depth or a distance material draw voxels into shadow maps. */
export function addGlslCaster(material: Material, inputs: ShadingInputs): void {
  extend(material, `voxel casters ${inputs.holes}`, (shader, renderer) => {
    if (inputs.holes) patch(shader, renderer, inputs, true);
    else growQuads(shader, renderer);
    if ('isMeshDistanceMaterial' in material)
      shader.vertexShader = rewrite(shader.vertexShader, inputs.report, {
        '#include <project_vertex>': `$&\n${STRETCHED}`,
      });
  });
}

/** Adds the light in a `bakedLight` attribute to a lit material under `WebGLRenderer`. */
export function addGlslBakedLight(material: Material, inputs: ShadingInputs): void {
  extend(material, 'baked light', (shader) => patchModel(shader, inputs));
}
