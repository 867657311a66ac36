import type { DataArrayTexture } from 'three';
import * as TSL from 'three/tsl';
import type { Node } from 'three/webgpu';
import { MAX_LIGHT } from '../../light/light-value.js';
import { MODEL_SIDE } from '../../mesh/block-models.js';
import { DARKEST_CORNER } from '../../mesh/piece-mesh.js';
import { CHUNK_SIZE } from '../../voxels/chunk-store.js';
import { type FaceAtlas, ROW_BITS } from '../material/face-atlas.js';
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
  type ShadingInputs,
  TONE_DEPTH,
  TONE_FACTORS,
  UV_UNITS,
  U_SHIFT,
  V_SHIFT,
} from '../material/shading.js';

// The nodes that grow quads, and that look up the colour, light and ambient occlusion of each fragment.

const { float, int, ivec2, mix, uint, vec2, vec3, vec4 } = TSL;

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
  word.shiftRight(uint(shift)).bitAnd(uint(mask));

const fieldsOf = (word: Node<'uint'>, shifts: number[], mask: number): Node<'vec4'> => {
  const [x, y, z, w] = shifts.map((shift) => float(bitsOf(word, shift, mask)));
  return vec4(x, y, z, w);
};

/** Returns how far a corner of a quad moves along the quad's two axes. material/shading.ts has the reason. */
function growthOf(
  point: Node<'vec3'>,
  u: Node<'vec3'>,
  v: Node<'vec3'>,
  outwards: Node<'vec2'>,
  size: Node<'vec2'>,
): Node<'vec2'> {
  const toPixels = (vector: Node<'vec3'>, w: number): Node<'vec3'> =>
    TSL.cameraProjectionMatrix
      .mul(TSL.modelViewMatrix.mul(vec4(vector, w)))
      .xyw.mul(vec3(TSL.viewportSize.mul(0.5), 1));
  const [at, alongU, alongV] = [toPixels(point, 1), toPixels(u, 0), toPixels(v, 0)];
  const [edgeU, edgeV] = [at.cross(alongU), at.cross(alongV)];
  const wanted = vec2(edgeV.xy.length(), edgeU.xy.length()).mul(GROWTH_PIXELS).div(edgeU.dot(alongV).abs().max(1e-20));
  const slopes = vec2(alongU.z, alongV.z).abs();
  const farthest = slopes.yx.mul(CHUNK_SIZE).max(at.z.abs().add(1e-9));
  const isVSteeper = TSL.step(slopes.x, slopes.y);
  const isInEyePlane = TSL.step(slopes.x.max(slopes.y).mul(EYE_PLANE_MARGIN), at.z.abs()).oneMinus();
  const offEyePlane = vec2(isVSteeper.oneMinus(), isVSteeper).mul(isInEyePlane.mul(2 * EYE_PLANE_MARGIN));
  const growth = wanted.min(vec2(MAX_GROWTH).div(farthest)).mul(at.z).mul(outwards);
  const onScreen = TSL.step(at.xy.abs(), TSL.viewportSize.mul(at.z).mul(SCREEN_EXTENT));
  const inFront = TSL.step(outwards.mul(size).mul(vec2(alongU.z, alongV.z)), at.zz);
  const within = onScreen.mul(inFront);
  const moved = edgeU.xy.mul(growth.x).add(edgeV.xy.mul(growth.y)).length().div(at.z.pow2().max(1e-20));
  const excess = moved.mul(within.x).mul(within.y).div(MITER_LIMIT).max(1);
  return growth.div(excess).add(offEyePlane.add(point.length().mul(FLOAT_GROWTH)).mul(outwards));
}

/** Returns a function that gives the four corners of a face. mesh/face-texels.ts has their layout. */
function faceReader(atlas: FaceAtlas): (index: Node<'int'>) => Node<'uint'>[] {
  const pageBits = int(TSL.reference('pageBits', 'float', atlas) as Node as Node<'float'>);
  // Every read of a texture node takes its `value` from that node, so all of them follow the atlas to a new texture.
  const texture = Object.defineProperty(TSL.texture(atlas.texture), 'value', { get: () => atlas.texture });
  return (index) => {
    const row = index.shiftRight(ROW_BITS);
    const page = row.shiftRight(pageBits);
    const at = ivec2(index.bitAnd(2 ** ROW_BITS - 1), row.sub(page.shiftLeft(pageBits)));
    const { x, y, z, w } = texture.load(at).depth(page) as Node as Node<'uvec4'>;
    return [x, y, z, w];
  };
}

/** Returns the light and the ambient occlusion at a point within a face. */
function lightOf(corners: Node<'uint'>[], { x, y }: Node<'vec2'>): Pick<VoxelNodes, 'levels' | 'occlusion'> {
  const blend = ([a, b, c, d]: Node<'vec4'>[]): Node<'vec4'> => mix(mix(a, b, x), mix(c, d, x), y);
  const thirds = blend(corners.map((corner) => fieldsOf(corner, [8, 16, 0, 24], 63)));
  const occluders = blend(corners.map((corner) => vec4(float(bitsOf(corner, 30, 3))))).x;
  return { levels: thirds.div(3 * MAX_LIGHT), occlusion: occluders.mul((1 - DARKEST_CORNER) / 3).oneMinus() };
}

/** Returns the square roots of a face's linear red, green and blue. */
function colorRootsOf(corners: Node<'uint'>[]): Node<'vec3'> {
  const parts = corners.map((corner, at) => corner.bitAnd(uint(0xc0c0c0)).shiftRight(uint(6 - 2 * at)));
  const color = parts.reduce((bits, part) => bits.bitOr(part));
  return fieldsOf(color, [0, 8, 16, 24], 255).rgb.div(255);
}

/** Returns a number from -1 to 1 that is fixed for each voxel. */
function toneOf({ x, y, z }: Node<'vec3'>): Node<'float'> {
  const [a, b, c] = [x, y, z].map((coordinate, axis) => uint(int(coordinate)).mul(uint(TONE_FACTORS[axis])));
  const seed = a.add(b).add(c);
  const hash = seed.bitXor(seed.shiftRight(uint(15))).mul(uint(TONE_FACTORS[0]));
  return float(int(hash)).mul(2 ** -31);
}

/** Blends the colours of the faces that a pixel covers, since multisampling smooths only the edges of triangles. */
function smoothColor(cell: Node<'vec2'>, colorAt: (cell: Node<'vec2'>) => Node<'vec3'>): Node<'vec3'> {
  const border = cell.round();
  const share = cell.sub(border).div(cell.fwidth().clamp(1e-6, 1)).add(0.5).saturate();
  const row = (v: number): Node<'vec3'> =>
    mix(colorAt(border.add(vec2(-1, v))), colorAt(border.add(vec2(0, v))), share.x);
  return mix(row(-1), row(0), share.y);
}

/** Where a tile cannot wrap, its coordinates stay far enough inside it that the filter reads nothing beyond. */
function tileAt(tiles: DataArrayTexture, uv: Node<'vec2'>, tile: Node<'float'>, isModel: Node<'float'>): Node<'vec4'> {
  const { width, height } = tiles.image;
  const rows = height / width;
  const [dx, dy] = [uv.dFdx(), uv.dFdy()];
  const span = dx.length().max(dy.length()).max(1e-9);
  const kept = span.min(mix(1, 1 / LEAST_MODEL_TEXELS, isModel));
  const inset = kept.clamp(0.5 / width, 0.5);
  const wrapped = rows > 1 ? vec2(uv.x, uv.y.fract().clamp(inset, inset.oneMinus())) : uv;
  const inside = mix(wrapped, uv.clamp(vec2(inset.mul(0.5)), vec2(inset.mul(0.5).oneMinus())), isModel);
  const scale = vec2(1, 1 / rows);
  const shrink = scale.mul(kept.div(span));
  return TSL.texture(tiles, inside.add(vec2(0, tile.mod(rows))).mul(scale))
    .depth(int(tile.div(rows)))
    .grad(dx.mul(shrink), dy.mul(shrink));
}

export function voxelNodes({ atlas, palette, tiles, holes, settings }: ShadingInputs, grows: boolean): VoxelNodes {
  const data = TSL.attribute<'uvec2'>('voxelData', 'uvec2');
  const [exact, normal] = [TSL.positionGeometry, TSL.normalGeometry];
  const u = vec3(normal.x.abs().oneMinus(), normal.x.abs(), 0);
  const v = vec3(0, normal.z.abs(), normal.z.abs().oneMinus());
  const corner = fieldsOf(data.y, [CORNER_SHIFT, CORNER_SHIFT + 1, 0, 0], 1).xy;
  // These two are 1 or 0. A model's quad has one face and one tone, and does not grow.
  const isModel = TSL.step(MODEL_SIDE, float(bitsOf(data.y, 0, 7)));
  const isMerged = isModel.oneMinus();
  const size = fieldsOf(data.y, [LAST_U_SHIFT, LAST_V_SHIFT, 0, 0], 31).xy.mul(isMerged).add(1);
  const free = fieldsOf(data.y, [PINNED_SHIFT, PINNED_SHIFT + 1, 0, 0], 1)
    .xy.oneMinus()
    .mul(isMerged);
  const outwards = grows ? growthOf(exact, u, v, corner.mul(2).sub(1).mul(free), size) : vec2(0);
  const inSpace = ({ x, y }: Node<'vec2'>): Node<'vec3'> => u.mul(x).add(v.mul(y));
  const growth = inSpace(outwards);
  const position = exact.add(growth);
  const inPlane = vec2(exact.dot(u), exact.dot(v));
  // This counts voxels from the quad's first face.
  const exactCell = mix(inPlane.fract(), size.sub(inPlane.negate().fract()), corner);
  const cell = exactCell.add(outwards).toVarying();
  const voxelUv = vec2(
    position.dot(vec3(normal.z.add(normal.y.abs()), 0, normal.x.negate())),
    position.dot(vec3(0, normal.y.abs().oneMinus(), normal.y.negate())),
  );
  const uv = mix(voxelUv, fieldsOf(data.y, [U_SHIFT, V_SHIFT, 0, 0], 127).xy.div(UV_UNITS), isModel).toVarying();
  const id = int(bitsOf(data.y, 3, 32_767));
  const column = id
    .mod(MATERIALS_PER_ROW)
    .mul(MATERIAL_TEXELS)
    .add(int(bitsOf(data.y, 0, 7)));
  const look = TSL.textureLoad(palette, ivec2(column, id.div(MATERIALS_PER_ROW))).toVarying();

  const last = size.sub(1);
  const clamped = (at: Node<'vec2'>): Node<'vec2'> => at.floor().clamp(vec2(0), last);
  const faceAt = faceReader(atlas);
  const cornersAt = (whole: Node<'vec2'>): Node<'uint'>[] =>
    faceAt(int(data.x).add(int(whole.y.mul(size.x).add(whole.x))));
  const firstVoxel = exact
    .sub(inSpace(exactCell.sub(0.5)))
    .sub(normal.mul(TONE_DEPTH))
    .floor()
    .toVarying()
    .setInterpolation('flat');
  const colorAt = (at: Node<'vec2'>): Node<'vec3'> => {
    const whole = clamped(at);
    const root = colorRootsOf(cornersAt(whole));
    const tone = toneOf(firstVoxel.add(inSpace(whole)).round())
      .mul(TSL.uniform(settings).w)
      .mul(isMerged);
    return root.mul(root).mul(tone.add(1));
  };
  const light = lightOf(cornersAt(clamped(cell)), cell.sub(clamped(cell)).saturate());
  const nodes: VoxelNodes = { growth, uv, color: vec4(smoothColor(cell, colorAt), look.w), look, ...light };
  if (tiles) {
    const tile = tileAt(tiles, uv, look.x.round().max(0), isModel);
    const tiled = TSL.step(-0.5, look.x);
    nodes.color = mix(nodes.color, vec4(tile.rgb, look.w.mul(tile.a)), tiled);
    if (holes) nodes.solid = tile.a.oneMinus().mul(tiled).mul(look.z).lessThanEqual(0.5);
  }
  return nodes;
}
