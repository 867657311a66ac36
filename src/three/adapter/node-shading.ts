import type { Light, Material } from 'three';
import * as TSL from 'three/tsl';
import type { LightsNode, MeshStandardNodeMaterial, Node, NodeBuilder } from 'three/webgpu';
import {
  FLOOR_YIELD,
  FULL_DAYLIGHT,
  LAMP_REACH,
  POINT_SHADOW_STRETCH,
  SHADOW_SLOPE_BIAS,
  SIDE_SHADES,
  SKY_YIELD,
  type ShadingInputs,
} from '../material/shading.js';
import { voxelNodes } from './node-quads.js';

export { maskLampNode } from './node-lamps.js';

// This module is only ever loaded with import(), which keeps 'three/webgpu' out of a WebGL app's bundle.

const { Fn, float, max, mix, vec3, vec4 } = TSL;

/** Returns how much of the baked light a surface with this normal catches. */
function sideShade(normal: Node<'vec3'>): Node<'float'> {
  const [west, , bottom, top, north] = SIDE_SHADES;
  return normal.mul(normal).dot(vec3(west, mix(bottom, top, TSL.step(0, normal.y)), north));
}

const SKY_LIGHTS = new Set(['AmbientLight', 'HemisphereLight', 'DirectionalLight', 'SunLight']);

const daylight = Fn((builder: NodeBuilder) => {
  const { lightsNode } = builder as NodeBuilder & { lightsNode: LightsNode };
  const lights = lightsNode.getLights().filter(({ type }) => SKY_LIGHTS.has(type));
  const strength = ({ color, intensity }: Light): number => intensity * Math.max(color.r, color.g, color.b);
  return TSL.uniform(0).onRenderUpdate(({ scene }) => {
    const environment = scene?.environment ? scene.environmentIntensity : 0;
    return Math.min(1, lights.reduce((sum, light) => sum + strength(light), 0) / FULL_DAYLIGHT + environment);
  });
});

/** Returns the factor for a colour at these levels of baked light. The scene's lights are added afterwards. */
function bakedLight(levels: Node<'vec4'>, inputs: ShadingInputs, lit: boolean): Node<'vec3'> {
  const settings = TSL.uniform(inputs.settings);
  const lamp = max(levels.r, levels.g, levels.b);
  const sceneLight = lit ? daylight() : float(0);
  const sky = levels.a.pow2().mul(settings.x).mul(sceneLight.mul(SKY_YIELD).oneMinus());
  const ambient = mix(settings.y.mul(sceneLight.mul(FLOOR_YIELD).oneMinus()), 1, sky);
  const lamps = mix(vec3(lamp), levels.rgb, settings.z).mul(lamp);
  return lamps.mul(float(LAMP_REACH).sub(ambient).max(0)).add(ambient);
}

/** The shadow pass ignores a material's polygon offset and runs only its mask, so the mask writes a biased depth. */
const shadowMask = (solid: Node<'bool'>): Node<'bool'> =>
  Fn((builder: NodeBuilder) => {
    // TSL has no node for the rasteriser's own depth, and a varying is unreliable on faces that pass beside the light.
    const xy = (builder as NodeBuilder & { getFragCoord(): string }).getFragCoord();
    const depth = float(TSL.expression(xy.replace('.xy', '.z'), 'float') as Node as Node<'float'>).toVar();
    const [farthest, away] = builder.renderer.reversedDepthBuffer ? [0, -1] : [1, 1];
    const perspective = TSL.cameraProjectionMatrix.mul(vec4(0, 0, 0, 1)).w.oneMinus();
    const stretched = mix(depth, farthest, perspective.mul(1 - 1 / POINT_SHADOW_STRETCH));
    const bias = max(depth.dFdx().abs(), depth.dFdy().abs()).mul(SHADOW_SLOPE_BIAS).add(1e-6);
    TSL.depth.assign(stretched.add(bias.mul(away))).toStack();
    return solid;
  })();

/**
 * `WebGPURenderer` copies every property of a classic material to a node material of its own, so one object can serve
 * both renderers.
 */
type WithNodes = Material & Partial<Omit<MeshStandardNodeMaterial, keyof Material>>;

/** Makes a material draw voxels under `WebGPURenderer`. Blended quads must not overlap, so only opaque ones grow. */
export function addNodeShading(material: WithNodes, inputs: ShadingInputs, isOpaque: boolean): void {
  const voxel = voxelNodes(inputs, isOpaque);
  const shade = sideShade(TSL.normalGeometry).toVarying();
  const color = vec4((material.colorNode ?? TSL.materialColor) as Node<'vec4'>).mul(voxel.color);
  const lit = 'emissive' in material;
  const light = bakedLight(voxel.levels, inputs, lit).mul(shade).mul(voxel.occlusion).max(voxel.look.y);
  material.colorNode = vec4(color.rgb.mul(lit ? vec3(voxel.occlusion) : light), color.a);
  if (lit) addRadiance(material, color.rgb.mul(light));
  if (isOpaque) material.positionNode = voxel.growth.add((material.positionNode ?? TSL.positionLocal) as Node<'vec3'>);

  const mask = material.maskNode as Node<'bool'> | null | undefined;
  const solid = mask && voxel.solid ? mask.and(voxel.solid) : (mask ?? voxel.solid);
  material.maskNode = solid ?? null;
  material.maskShadowNode = shadowMask(solid ?? TSL.bool(true));
  material.contextNode ??= TSL.context({ getAttribute: (name: string) => (name === 'uv' ? voxel.uv : null) });
  markShader(material, material.uuid);
}

/** Adds the light in a `bakedLight` attribute to a lit material under `WebGPURenderer`. */
export function addNodeBakedLight(material: WithNodes, inputs: ShadingInputs): void {
  const light = bakedLight(TSL.attribute<'vec4'>('bakedLight', 'vec4'), inputs, true);
  addRadiance(material, TSL.diffuseColor.rgb.mul(light).mul(sideShade(TSL.normalWorld)));
  markShader(material, inputs.palette.uuid);
}

function addRadiance(material: WithNodes, radiance: Node<'vec3'>): void {
  material.emissiveNode = radiance.add((material.emissiveNode ?? TSL.materialEmissive) as Node<'vec3'>);
}

/** The renderer does not look into the nodes of a classic material when it reuses shaders, so it needs telling. */
function markShader(material: Material, mark: string): void {
  const keyOf = material.customProgramCacheKey.bind(material);
  material.customProgramCacheKey = () => keyOf() + mark;
  material.needsUpdate = true;
}
