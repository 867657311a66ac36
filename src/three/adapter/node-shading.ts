import type { Light, Material } from 'three';
import * as TSL from 'three/tsl';
import type { LightsNode, MeshStandardNodeMaterial, Node, NodeBuilder } from 'three/webgpu';
import * as Format from '../../mesh/vertex-format.js';
import { MATERIALS_PER_ROW, MATERIAL_TEXELS } from '../material/palette.js';
import {
  FLOOR_YIELD,
  FULL_DAYLIGHT,
  LAMP_REACH,
  POINT_SHADOW_STRETCH,
  SHADOW_SLOPE_BIAS,
  SIDE_SHADES,
  SKY_YIELD,
  type ShadingInputs,
  TONE_DEPTH,
} from '../material/shading.js';

// This module is only ever loaded with import(), which keeps 'three/webgpu' out of a WebGL app's bundle.

const { Fn, float, ivec2, max, mix, vec2, vec3, vec4 } = TSL;

interface VoxelNodes {
  normal: Node<'vec3'>;
  uv: Node<'vec2'>;
  color: Node<'vec4'>;
  occlusion: Node<'float'>;
  /** The levels of the lamps' three channels and of the sky. */
  levels: Node<'vec4'>;
  /** The side's texel of the palette. */
  side: Node<'vec4'>;
  /** This is false in a hole of a cut-out texture. */
  solid?: Node<'bool'>;
}

function decodeVertex({ palette, tiles, holes, settings }: ShadingInputs): VoxelNodes {
  const words = TSL.ivec4(TSL.attribute<'vec4'>('voxelData', 'vec4').mul(Format.NORMALISED_ONE).round());
  const shade = words.z.bitOr(words.w.shiftLeft(16));
  const field = (shift: number, mask: number): Node<'int'> => shade.shiftRight(shift).bitAnd(mask);
  const sideIndex = field(Format.SIDE_SHIFT, 7);
  const axis = float(sideIndex.shiftRight(1));
  const normal = vec3(0, 1, 2)
    .sub(axis)
    .abs()
    .oneMinus()
    .max(0)
    .mul(float(sideIndex.bitAnd(1)).mul(2).sub(1));
  const position = TSL.positionGeometry.mul(Format.VERTEX_SCALE);
  const uv = vec2(
    position.dot(vec3(normal.z.add(normal.y.abs()), 0, normal.x.negate())),
    position.dot(vec3(0, normal.y.abs().oneMinus(), normal.y.negate())),
  ).toVarying();
  const texel = ivec2(words.y.mod(MATERIALS_PER_ROW).mul(MATERIAL_TEXELS), words.y.div(MATERIALS_PER_ROW));
  const own = TSL.textureLoad(palette, texel).toVarying();
  const side = TSL.textureLoad(palette, texel.add(ivec2(sideIndex.add(1), 0))).toVarying();
  const level = (shift: number): Node<'float'> => float(field(shift, 63)).div(Format.FULL_LIGHT);
  const lamps = vec3(level(Format.RED_SHIFT), level(Format.GREEN_SHIFT), level(Format.BLUE_SHIFT));
  const openness = float(field(Format.OPENNESS_SHIFT, 7)).div(Format.FULLY_OPEN);
  const place = vec4(position.sub(normal.mul(TONE_DEPTH)), openness).toVarying();

  const tone = toneOf(place.xyz.floor()).mul(TSL.uniform(settings).w).add(1);
  const nodes: VoxelNodes = {
    normal,
    uv,
    color: vec4(own.rgb.mul(tone), own.a),
    occlusion: mix(Format.DARKEST_CORNER, 1, place.w.saturate()),
    levels: vec4(lamps, level(Format.SKY_SHIFT)).toVarying().saturate(),
    side,
  };
  if (tiles) {
    const tile = TSL.texture(tiles, uv).depth(TSL.int(side.x.round().max(0)));
    const tiled = TSL.step(-0.5, side.x);
    nodes.color = mix(nodes.color, vec4(tile.rgb, own.a.mul(tile.a)), tiled);
    if (holes) nodes.solid = tile.a.oneMinus().mul(tiled).mul(side.z).lessThanEqual(0.5);
  }
  return nodes;
}

/** Returns a number from -1 to 1 that is fixed for each voxel. */
function toneOf(voxel: Node<'vec3'>): Node<'float'> {
  const seed = voxel.mul(vec3(0.1031, 0.1173, 0.0973)).fract();
  const hash = seed.add(seed.dot(seed.yzx.add(33.33)));
  return hash.x.add(hash.y).mul(hash.z).fract().mul(2).sub(1);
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

/** Makes a material draw voxels under `WebGPURenderer`. */
export function addNodeShading(material: WithNodes, inputs: ShadingInputs): void {
  const voxel = decodeVertex(inputs);
  const color = vec4((material.colorNode ?? TSL.materialColor) as Node<'vec4'>).mul(voxel.color);
  const lit = 'emissive' in material;
  const light = bakedLight(voxel.levels, inputs, lit).mul(voxel.side.w).mul(voxel.occlusion).max(voxel.side.y);
  material.colorNode = vec4(color.rgb.mul(lit ? vec3(voxel.occlusion) : light), color.a);
  if (lit) addRadiance(material, color.rgb.mul(light));
  if (!material.normalMap && !material.bumpMap)
    material.normalNode ??= TSL.transformNormalToView(voxel.normal).toVarying().normalize();

  const mask = material.maskNode as Node<'bool'> | null | undefined;
  const solid = mask && voxel.solid ? mask.and(voxel.solid) : (mask ?? voxel.solid);
  material.maskNode = solid ?? null;
  material.maskShadowNode = shadowMask(solid ?? TSL.bool(true));
  material.contextNode ??= TSL.context({ getAttribute: (name: string) => (name === 'uv' ? voxel.uv : null) });
  markShader(material, material.uuid);
}

/** Adds the light in a `bakedLight` attribute to a lit material under `WebGPURenderer`. */
export function addNodeBakedLight(material: WithNodes, inputs: ShadingInputs): void {
  const [west, , bottom, top, north] = SIDE_SHADES;
  const facing = TSL.normalWorld;
  const side = facing.mul(facing).dot(vec3(west, mix(bottom, top, TSL.step(0, facing.y)), north));
  const light = bakedLight(TSL.attribute<'vec4'>('bakedLight', 'vec4'), inputs, true);
  addRadiance(material, TSL.diffuseColor.rgb.mul(light).mul(side));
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
