import type { Light, Material } from 'three';
import * as TSL from 'three/tsl';
import type { LightsNode, MeshStandardNodeMaterial, Node, NodeBuilder } from 'three/webgpu';
import { MAX_LIGHT } from '../../light/light-value.js';
import { CORNER_BIAS, DARKEST_CORNER } from '../../mesh/piece-mesh.js';
import { CHUNK_SIZE } from '../../voxels/chunk-store.js';
import { type FaceAtlas, ROW_BITS } from '../material/face-atlas.js';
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
  SHADOW_SLOPE_BIAS,
  SIDE_SHADES,
  SKY_YIELD,
  type ShadingInputs,
  TONE_DEPTH,
} from '../material/shading.js';

export { maskLampNode } from './node-lamps.js';

// This module is only ever loaded with import(), which keeps 'three/webgpu' out of a WebGL app's bundle.

const { Fn, float, ivec2, max, mix, vec2, vec3, vec4 } = TSL;

interface VoxelNodes {
  /** How far the vertex moves as its quad grows. */
  growth: Node<'vec3'>;
  uv: Node<'vec2'>;
  color: Node<'vec4'>;
  occlusion: Node<'float'>;
  /** The levels of the lamps' three channels and of the sky. */
  levels: Node<'vec4'>;
  /** The quad's texel of the palette. */
  look: Node<'vec4'>;
  /** This is false in a hole of a cut-out texture. */
  solid?: Node<'bool'>;
}

const bitsOf = (word: Node<'uint'>, shift: number, mask: number): Node<'uint'> =>
  word.shiftRight(TSL.uint(shift)).bitAnd(TSL.uint(mask));

const fieldsOf = (word: Node<'uint'>, shifts: number[], mask: number): Node<'vec4'> => {
  const [x, y, z, w] = shifts.map((shift) => float(bitsOf(word, shift, mask)));
  return vec4(x, y, z, w);
};

/** Returns how far the edges of a quad move outwards along its two axes. material/shading.ts has the reason. */
function growthOf(point: Node<'vec3'>, u: Node<'vec3'>, v: Node<'vec3'>): Node<'vec2'> {
  const toPixels = (vector: Node<'vec3'>, w: number): Node<'vec3'> =>
    TSL.cameraProjectionMatrix
      .mul(TSL.modelViewMatrix.mul(vec4(vector, w)))
      .xyw.mul(vec3(TSL.viewportSize.mul(0.5), 1));
  const [at, alongU, alongV] = [toPixels(point, 1), toPixels(u, 0), toPixels(v, 0)];
  const [edgeU, edgeV] = [at.cross(alongU), at.cross(alongV)];
  const wanted = vec2(edgeV.xy.length(), edgeU.xy.length()).mul(GROWTH_PIXELS).div(edgeU.dot(alongV).abs().max(1e-20));
  const farthest = vec2(alongV.z, alongU.z).abs().mul(CHUNK_SIZE).max(at.z.abs().add(1e-9));
  return wanted.min(vec2(MAX_GROWTH).div(farthest)).mul(at.z).add(point.length().mul(FLOAT_GROWTH));
}

/** Returns the three words of a face. mesh/piece-mesh.ts has their layout. */
function faceAt(atlas: FaceAtlas, index: Node<'int'>): Node<'uint'>[] {
  const pageBits = TSL.int(TSL.reference('pageBits', 'float', atlas) as Node as Node<'float'>);
  const row = index.shiftRight(ROW_BITS);
  const page = row.shiftRight(pageBits);
  const texel = ivec2(
    index
      .bitAnd(2 ** ROW_BITS - 1)
      .mul(3)
      .shiftRight(1),
    row.sub(page.shiftLeft(pageBits)),
  );
  const [first, second] = [texel, texel.add(ivec2(1, 0))].map(
    (at) => TSL.textureLoad(atlas.texture, at).depth(page) as Node as Node<'uvec4'>,
  );
  const words = [first.x, first.y, second.x, second.y];
  const odd = TSL.uint(index.bitAnd(1));
  return [0, 1, 2].map((word) => words[word].add(words[word + 1].sub(words[word]).mul(odd)));
}

/** Returns the colour, light and ambient occlusion at a point that lies `cell` voxels into a quad. */
function shadeFace(
  atlas: FaceAtlas,
  data: Node<'uvec2'>,
  cell: Node<'vec2'>,
): Pick<VoxelNodes, 'levels' | 'occlusion'> & { rgb: Node<'vec3'> } {
  const last = vec2(float(bitsOf(data.y, LAST_U_SHIFT, 31)), float(bitsOf(data.y, LAST_V_SHIFT, 31)));
  const whole = cell.floor().clamp(vec2(0), last);
  const [near, far, color] = faceAt(atlas, TSL.int(data.x).add(TSL.int(whole.y.mul(last.x.add(1)).add(whole.x))));
  const { x, y } = cell.sub(whole).saturate();
  const blend = <T extends Node<'vec4'>>([a, b, c, d]: T[]): Node<'vec4'> => mix(mix(a, b, x), mix(c, d, x), y);
  const channels = (word: Node<'uint'>, from: number, mask: number): Node<'vec4'> =>
    fieldsOf(
      word,
      [8, 16, 0, 24].map((shift) => shift + from),
      mask,
    );
  const thirds = blend([near, far].flatMap((word) => [channels(word, 0, 7), channels(word, 3, 7)]));
  const level = channels(near, 6, 3).add(channels(far, 6, 3).mul(4));
  const occluders = blend([24, 26, 28, 30].map((shift) => vec4(float(bitsOf(color, shift, 3))))).x;
  const root = fieldsOf(color, [0, 8, 16, 24], 255).rgb.div(255);
  return {
    rgb: root.mul(root),
    levels: level
      .mul(3)
      .add(thirds)
      .sub(CORNER_BIAS)
      .div(3 * MAX_LIGHT)
      .saturate(),
    occlusion: occluders.mul((1 - DARKEST_CORNER) / 3).oneMinus(),
  };
}

function decodeVertex({ atlas, palette, tiles, holes, settings }: ShadingInputs, grows: boolean): VoxelNodes {
  const data = TSL.attribute<'uvec2'>('voxelData', 'uvec2');
  const [exact, normal] = [TSL.positionGeometry, TSL.normalGeometry];
  const u = vec3(normal.x.abs().oneMinus(), normal.x.abs(), 0);
  const v = vec3(0, normal.z.abs(), normal.z.abs().oneMinus());
  const corner = fieldsOf(data.y, [CORNER_SHIFT, CORNER_SHIFT + 1, 0, 0], 1).xy;
  const size = fieldsOf(data.y, [LAST_U_SHIFT, LAST_V_SHIFT, 0, 0], 31).xy.add(1);
  const outwards = grows ? growthOf(exact, u, v).mul(corner.mul(2).sub(1)) : vec2(0);
  const growth = u.mul(outwards.x).add(v.mul(outwards.y));
  const position = exact.add(growth);
  const inPlane = vec2(exact.dot(u), exact.dot(v));
  const cell = mix(inPlane.fract(), size.sub(inPlane.negate().fract()), corner).add(outwards).toVarying();
  const uv = vec2(
    position.dot(vec3(normal.z.add(normal.y.abs()), 0, normal.x.negate())),
    position.dot(vec3(0, normal.y.abs().oneMinus(), normal.y.negate())),
  ).toVarying();
  const id = TSL.int(bitsOf(data.y, 3, 32_767));
  const column = id
    .mod(MATERIALS_PER_ROW)
    .mul(MATERIAL_TEXELS)
    .add(TSL.int(bitsOf(data.y, 0, 7)));
  const look = TSL.textureLoad(palette, ivec2(column, id.div(MATERIALS_PER_ROW))).toVarying();

  const { rgb, levels, occlusion } = shadeFace(atlas, data, cell);
  const tone = toneOf(position.sub(normal.mul(TONE_DEPTH)).toVarying().floor())
    .mul(TSL.uniform(settings).w)
    .add(1);
  const nodes: VoxelNodes = { growth, uv, color: vec4(rgb.mul(tone), look.w), occlusion, levels, look };
  if (tiles) {
    const tile = TSL.texture(tiles, uv).depth(TSL.int(look.x.round().max(0)));
    const tiled = TSL.step(-0.5, look.x);
    nodes.color = mix(nodes.color, vec4(tile.rgb, look.w.mul(tile.a)), tiled);
    if (holes) nodes.solid = tile.a.oneMinus().mul(tiled).mul(look.z).lessThanEqual(0.5);
  }
  return nodes;
}

/** Returns how much of the baked light a surface with this normal catches. */
function sideShade(normal: Node<'vec3'>): Node<'float'> {
  const [west, , bottom, top, north] = SIDE_SHADES;
  return normal.mul(normal).dot(vec3(west, mix(bottom, top, TSL.step(0, normal.y)), north));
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

/** Makes a material draw voxels under `WebGPURenderer`. Blended quads must not overlap, so only opaque ones grow. */
export function addNodeShading(material: WithNodes, inputs: ShadingInputs, isOpaque: boolean): void {
  const voxel = decodeVertex(inputs, isOpaque);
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
