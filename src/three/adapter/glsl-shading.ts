import type { Material, WebGLProgramParametersWithUniforms as Shader } from 'three';
import * as Format from '../../mesh/vertex-format.js';
import { MATERIALS_PER_ROW, MATERIAL_TEXELS } from '../material/palette.js';
import {
  FLOOR_YIELD,
  FULL_DAYLIGHT,
  LAMP_REACH,
  POINT_SHADOW_STRETCH,
  SIDE_SHADES,
  SKY_YIELD,
  type ShadingInputs,
  TONE_DEPTH,
} from '../material/shading.js';
import { type ReportError, incompatibility } from './renderers.js';

const float = (value: number): string => value.toFixed(6);

const DECLARATIONS = /* glsl */ `
#undef FLAT_SHADED
#define HAS_NORMAL
varying vec4 vVoxelColor;
varying vec4 vVoxelLight;
varying vec4 vVoxelSide;
varying vec4 vVoxelPlace;
varying vec2 vVoxelUv;
`;

// `normal` and `uv` hide the attributes of those names, so three's own code and the user's work unchanged.
const VERTEX_MAIN = /* glsl */ `
attribute vec4 voxelData;
uniform highp sampler2D voxelPalette;
void main() {
  ivec4 voxelWords = ivec4(round(voxelData * ${float(Format.NORMALISED_ONE)}));
  int voxelShade = voxelWords.z | voxelWords.w << 16;
  int voxelSide = voxelShade >> ${Format.SIDE_SHIFT} & 7;
  vec3 voxelPosition = position * ${float(Format.VERTEX_SCALE)};
  vec3 normal = vec3(equal(ivec3(voxelSide >> 1), ivec3(0, 1, 2))) * float((voxelSide & 1) * 2 - 1);
  vec2 uv = vec2(
    dot(voxelPosition, vec3(normal.z + abs(normal.y), 0.0, -normal.x)),
    dot(voxelPosition, vec3(0.0, 1.0 - abs(normal.y), -normal.y)));
  ivec2 voxelTexel = ivec2(voxelWords.y % ${MATERIALS_PER_ROW} * ${MATERIAL_TEXELS}, voxelWords.y / ${MATERIALS_PER_ROW});
  vVoxelColor = texelFetch(voxelPalette, voxelTexel, 0);
  vVoxelSide = texelFetch(voxelPalette, voxelTexel + ivec2(1 + voxelSide, 0), 0);
  ivec4 voxelShifts = ivec4(${[Format.RED_SHIFT, Format.GREEN_SHIFT, Format.BLUE_SHIFT, Format.SKY_SHIFT].join()});
  vVoxelLight = vec4(ivec4(voxelShade) >> voxelShifts & 63) / ${float(Format.FULL_LIGHT)};
  vVoxelPlace.xyz = voxelPosition - normal * ${float(TONE_DEPTH)};
  vVoxelPlace.w = float(voxelShade >> ${Format.OPENNESS_SHIFT}) / ${float(Format.FULLY_OPEN)};
  vVoxelUv = uv;
`;

const FRAGMENT_MAIN = /* glsl */ `
#ifdef VOXEL_TILES
  uniform highp sampler2DArray voxelTiles;
#endif
void main() {
  vec3 voxelHash = fract(floor(vVoxelPlace.xyz) * vec3(0.1031, 0.1173, 0.0973));
  voxelHash += dot(voxelHash, voxelHash.yzx + 33.33);
  float voxelTone = fract((voxelHash.x + voxelHash.y) * voxelHash.z) * 2.0 - 1.0;
  vec4 voxelColor = vec4(vVoxelColor.rgb * (1.0 + voxelTone * voxelSettings.w), vVoxelColor.a);
  #ifdef VOXEL_TILES
    vec4 voxelTile = texture(voxelTiles, vec3(vVoxelUv, round(vVoxelSide.x)));
    if (vVoxelSide.x > -0.5) {
      voxelColor = vec4(voxelTile.rgb, vVoxelColor.a * voxelTile.a);
      #ifdef VOXEL_HOLES
        if (vVoxelSide.z > 0.5 && voxelTile.a < 0.5) discard;
      #endif
    }
  #endif
  float voxelOcclusion = mix(${float(Format.DARKEST_CORNER)}, 1.0, saturate(vVoxelPlace.w));
`;

const LIGHT_FUNCTION = /* glsl */ `
uniform vec4 voxelSettings;
vec3 voxelBakedLight(vec4 levels, float daylight) {
  levels = saturate(levels);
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
  `diffuseColor.rgb * max(voxelBakedLight(vVoxelLight, ${daylight}) * vVoxelSide.w * voxelOcclusion, vVoxelSide.y)`;

const LIT = /* glsl */ `${DAYLIGHT}
  totalEmissiveRadiance += ${radiance('voxelDaylight')};
  diffuseColor.rgb *= voxelOcclusion;
`;

const UNLIT = /* glsl */ `
  diffuseColor.rgb = ${radiance('0.0')};
`;

const [WEST, , BOTTOM, TOP, NORTH] = SIDE_SHADES.map(float);

const LIT_MODEL = /* glsl */ `${DAYLIGHT}
  vec3 voxelFacing = normalize((vec4(normal, 0.0) * viewMatrix).xyz);
  float voxelSide = dot(voxelFacing * voxelFacing, vec3(${WEST}, voxelFacing.y > 0.0 ? ${TOP} : ${BOTTOM}, ${NORTH}));
  totalEmissiveRadiance += diffuseColor.rgb * voxelBakedLight(vVoxelLight, voxelDaylight) * voxelSide;
`;

/** Replaces lines of three's shader source, and reports any that is no longer there. `$&` stands for the line itself. */
function rewrite(source: string, report: ReportError, replacements: Record<string, string>): string {
  for (const [line, replacement] of Object.entries(replacements)) {
    if (!source.includes(line)) report(incompatibility(`The material's shader has no "${line}"`));
    source = source.replace(line, replacement);
  }
  return source;
}

const MAIN = 'void main() {';

/** Adds to three's shader around its includes and removes none, so that the user's own replacements still match. */
function patch(shader: Shader, { palette, tiles, holes, settings, report }: ShadingInputs, isCaster: boolean): void {
  shader.uniforms.voxelPalette = { value: palette };
  shader.uniforms.voxelTiles = { value: tiles };
  shader.uniforms.voxelSettings = { value: settings };
  const header = `${tiles ? '#define VOXEL_TILES' : ''}\n${holes ? '#define VOXEL_HOLES' : ''}${DECLARATIONS}`;
  const isLit = shader.fragmentShader.includes('#include <lights_pars_begin>');
  const lighting: Record<string, string> = isLit
    ? { '#include <emissivemap_fragment>': `$&${LIT}` }
    : { '#include <specularmap_fragment>': `$&${UNLIT}` };
  shader.vertexShader = header + rewrite(shader.vertexShader, report, { [MAIN]: VERTEX_MAIN });
  shader.fragmentShader =
    header +
    rewrite(shader.fragmentShader, report, {
      [MAIN]: LIGHT_FUNCTION + FRAGMENT_MAIN,
      '#include <map_fragment>': 'diffuseColor *= voxelColor;\n$&',
      ...(!isCaster && lighting),
    });
}

function patchModel(shader: Shader, { settings, report }: ShadingInputs): void {
  shader.uniforms.voxelSettings = { value: settings };
  const varying = 'varying vec4 vVoxelLight;\n';
  shader.vertexShader = rewrite(shader.vertexShader, report, {
    [MAIN]: `${varying}attribute vec4 bakedLight;\n$&\nvVoxelLight = bakedLight;`,
  });
  shader.fragmentShader = rewrite(shader.fragmentShader, report, {
    [MAIN]: `${varying}${LIGHT_FUNCTION}$&`,
    '#include <emissivemap_fragment>': `$&${LIT_MODEL}`,
  });
}

type Hook = Material['onBeforeCompile'];

interface Extensible {
  onBeforeCompile: Hook;
  customProgramCacheKey: () => string;
  needsUpdate: boolean;
}

/** Runs `first` on a material's shader ahead of its `onBeforeCompile`, even one that is assigned later. */
function extend(material: Extensible, name: string, first: (shader: Shader) => void): void {
  const { onBeforeCompile, customProgramCacheKey: ownKey } = material;
  const chain =
    (next: Hook): Hook =>
    (shader, renderer) => {
      // A hook that calls the one it replaced gets here twice.
      if (!('voxelSettings' in shader.uniforms)) first(shader);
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

/** Makes one of three's mesh materials draw voxels under `WebGLRenderer`. */
export function addGlslShading(material: Material, inputs: ShadingInputs): void {
  const isCaster = 'isMeshDepthMaterial' in material || 'isMeshDistanceMaterial' in material;
  extend(material, `voxels ${!!inputs.tiles} ${inputs.holes}`, (shader) => patch(shader, inputs, isCaster));
}

/** Draws the casters of a point light's shadow at `POINT_SHADOW_STRETCH`. */
export function stretchFromLight(shader: Shader, { report }: ShadingInputs): void {
  const stretched = `gl_Position = projectionMatrix * vec4(mvPosition.xyz * ${float(POINT_SHADOW_STRETCH)}, 1.0);`;
  shader.vertexShader = rewrite(shader.vertexShader, report, { '#include <project_vertex>': `$&\n${stretched}` });
}

/** Adds the light in a `bakedLight` attribute to a lit material under `WebGLRenderer`. */
export function addGlslBakedLight(material: Material, inputs: ShadingInputs): void {
  extend(material, 'baked light', (shader) => patchModel(shader, inputs));
}
