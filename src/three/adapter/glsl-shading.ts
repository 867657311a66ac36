import { type Material, type WebGLProgramParametersWithUniforms as Shader, Vector4, type WebGLRenderer } from 'three';
import {
  FLOOR_YIELD,
  FULL_DAYLIGHT,
  LAMP_REACH,
  POINT_SHADOW_STRETCH,
  SKY_YIELD,
  type ShadingInputs,
} from '../material/shading.js';
import { LAMP_LINES, addLampUniforms } from './glsl-lamps.js';
import {
  FRAGMENT_MAIN,
  MAIN,
  VARYINGS,
  VERTEX_DECLARATIONS,
  VERTEX_LOOKUP,
  float,
  growthMain,
  sideShade,
} from './glsl-quads.js';
import { liveUniform } from './live-uniform.js';
import { type ReportError, incompatibility } from './renderers.js';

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
  const voxelViewport = liveUniform(() => renderer.getCurrentViewport(viewport));
  // A `ShaderMaterial` passes its own uniforms, which must not change.
  shader.uniforms = { ...shader.uniforms, voxelViewport };
  shader.vertexShader = shader.vertexShader.replace(/void\s+main\s*\(\s*(void)?\s*\)\s*{/, main);
}

const definesOf = ({ tiles, holes, multisampled }: ShadingInputs): string =>
  Object.entries({ VOXEL_TILES: tiles, VOXEL_HOLES: holes, VOXEL_MULTISAMPLED: multisampled })
    .map(([name, isOn]) => (isOn ? `#define ${name}\n` : ''))
    .join('');

/** Adds to three's shader around its includes and removes none, so that the user's own replacements still match. */
function patch(shader: Shader, renderer: WebGLRenderer, inputs: ShadingInputs, grows: boolean): void {
  const { atlas, palette, tiles, settings, report } = inputs;
  Object.assign(shader.uniforms, {
    voxelFaces: liveUniform(() => atlas.texture),
    voxelPageBits: liveUniform(() => atlas.pageBits),
    voxelPalette: { value: palette },
    voxelTiles: { value: tiles },
    voxelSettings: { value: settings },
  });
  // Shaders are compiled again after a lost context, which has also lost the atlas.
  if (!renderer.properties.has(atlas.texture)) atlas.uploadAllPages();
  growQuads(shader, renderer, VERTEX_DECLARATIONS + growthMain(grows) + VERTEX_LOOKUP);
  const header = definesOf(inputs) + VARYINGS;
  shader.vertexShader = header + shader.vertexShader;
  shader.fragmentShader =
    header +
    rewrite(shader.fragmentShader, report, {
      [MAIN]: LIGHT_FUNCTION + FRAGMENT_MAIN,
      '#include <map_fragment>': 'diffuseColor *= voxelColor;\n$&',
    });
}

function maskLamps(shader: Shader, { lampMasks, report }: ShadingInputs): void {
  addLampUniforms(shader, lampMasks);
  shader.vertexShader = rewrite(shader.vertexShader, report, LAMP_LINES.vertex);
  shader.fragmentShader = rewrite(shader.fragmentShader, report, LAMP_LINES.fragment);
}

function patchLighting(shader: Shader, inputs: ShadingInputs): void {
  const isLit = shader.fragmentShader.includes('#include <lights_pars_begin>');
  shader.fragmentShader = rewrite(
    shader.fragmentShader,
    inputs.report,
    isLit ? { '#include <emissivemap_fragment>': `$&${LIT}` } : { '#include <specularmap_fragment>': `$&${UNLIT}` },
  );
  if (isLit) maskLamps(shader, inputs);
}

function patchModel(shader: Shader, inputs: ShadingInputs): void {
  const { settings, report } = inputs;
  shader.uniforms.voxelSettings = { value: settings };
  const varying = 'varying vec4 vVoxelLight;\n';
  shader.vertexShader = rewrite(shader.vertexShader, report, {
    [MAIN]: `${varying}attribute vec4 bakedLight;\n$&\nvVoxelLight = bakedLight;`,
  });
  shader.fragmentShader = rewrite(shader.fragmentShader, report, {
    [MAIN]: `${varying}${LIGHT_FUNCTION}$&`,
    '#include <emissivemap_fragment>': `$&${LIT_MODEL}`,
  });
  maskLamps(shader, inputs);
}

type Hook = Material['onBeforeCompile'];

interface Extensible {
  onBeforeCompile: Hook;
  customProgramCacheKey: () => string;
  needsUpdate: boolean;
}

interface Extended {
  voxelExtension: { hook: Hook; sources: string; chain: (next: Hook) => Hook };
}

/** V8 keeps the first accessors that objects of a class are given, so these hold on to no material. */
const HOOK_PROPERTY = {
  configurable: true,
  get(this: Extended): Hook {
    return this.voxelExtension.hook;
  },
  set(this: Extended, next: Hook): void {
    this.voxelExtension.hook = this.voxelExtension.chain(next);
    this.voxelExtension.sources += next.toString();
  },
};

/** Runs `first` on a material's shader ahead of its `onBeforeCompile`, even one that is assigned later. */
function extend(material: Extensible, name: () => string, first: Hook): void {
  const { onBeforeCompile, customProgramCacheKey: ownKey } = material;
  const chain =
    (next: Hook): Hook =>
    (shader, renderer) => {
      // A hook that calls the one it replaced gets here twice.
      if (!('voxelSettings' in shader.uniforms)) first(shader, renderer);
      const ours = Object.entries(shader.uniforms).filter(([uniform]) => uniform.startsWith('voxel'));
      next.call(material, shader, renderer);
      // A hook that merges uniforms copies their values, and copies of ours would never change.
      Object.assign(shader.uniforms, Object.fromEntries(ours));
    };
  const extension = { hook: chain(onBeforeCompile), sources: onBeforeCompile.toString(), chain };
  Object.defineProperties(material, {
    voxelExtension: { configurable: true, value: extension },
    onBeforeCompile: HOOK_PROPERTY,
  });
  material.customProgramCacheKey = function (): string {
    return name() + extension.sources + ownKey.call(this);
  };
  material.needsUpdate = true;
}

/** Makes one of three's mesh materials draw voxels under `WebGLRenderer`. Blended quads must not overlap, so only opaque ones grow. */
export function addGlslShading(material: Material, inputs: ShadingInputs, isOpaque: boolean): void {
  extend(
    material,
    () => `voxels ${definesOf(inputs)} ${isOpaque}`,
    (shader, renderer) => {
      patch(shader, renderer, inputs, isOpaque);
      patchLighting(shader, inputs);
    },
  );
}

const STRETCHED = `gl_Position = projectionMatrix * vec4(mvPosition.xyz * ${float(POINT_SHADOW_STRETCH)}, 1.0);`;

/** Makes a depth or a distance material draw voxels into shadow maps. */
export function addGlslCaster(material: Material, inputs: ShadingInputs): void {
  extend(
    material,
    () => `voxel casters ${inputs.holes}`,
    (shader, renderer) => {
      if (inputs.holes) patch(shader, renderer, inputs, true);
      else growQuads(shader, renderer);
      if ('isMeshDistanceMaterial' in material)
        shader.vertexShader = rewrite(shader.vertexShader, inputs.report, {
          '#include <project_vertex>': `$&\n${STRETCHED}`,
        });
    },
  );
}

/** Adds the light in a `bakedLight` attribute to a lit material under `WebGLRenderer`. */
export function addGlslBakedLight(material: Material, inputs: ShadingInputs): void {
  extend(
    material,
    () => 'baked light',
    (shader) => patchModel(shader, inputs),
  );
}
