import { type Material, SHAPE_UNITS, SIDES, type ShapeBox } from '../../voxels/materials.js';
import { modelQuads } from '../minecraft/plain-models.js';
import { type Face, type Part, project } from './faces.js';
import type { Texture } from './texture.js';
import { type Layer, type Mapping, SAME_PLACE, type TileList, layerKey, renderTile } from './tile-list.js';

/** A texture is blended if this share of it can be seen through. Less is taken for the soft edges of a cut-out. */
const BLENDED_SHARE = 0.5;

export type LayerOf = (face: Face, mapping: Mapping) => Layer;

/**
 * Returns a material that shows a model. It is boxes with a tile on each side where that looks the same, since such faces
 * merge. Only an opaque cube of that kind occludes.
 */
export function texturedMaterial(base: Material, parts: Part[], layerOf: LayerOf, tiles: TileList): Material {
  const { shape: ownShape, model: _, ...rest } = base;
  const faces = parts.flatMap((part) => part.faces);
  const plain = faces.map((face) => layerOf(face, SAME_PLACE));
  const color =
    base.emissive > 0
      ? base.color
      : meanColor(
          plain[
            Math.max(
              0,
              faces.findIndex(({ side }) => SIDES[side] === 'top'),
            )
          ],
        );
  const sides = parts.every(({ box }) => box) ? layersBySide(parts, layerOf) : undefined;
  if (sides) {
    const kind = kindOf(
      base,
      sides.map(([{ texture }]) => texture),
    );
    const shape = parts.every(isCube) ? undefined : parts.map(({ box }) => box!);
    if (!shape || kind.kind === 'opaque')
      return { ...rest, ...kind, color, ...(shape && { shape }), tiles: sides.map((layers) => tiles.add(layers)) };
  }
  const model = modelQuads(faces, (face) => ({ tile: tiles.add([layerOf(face, SAME_PLACE)]) }));
  const kind = kindOf(
    base,
    plain.map(({ texture }) => texture),
  );
  // A block that was taken for a cube collides as its model does, and not at all if that is a plant's.
  const solid = base.solid && (!!ownShape || faces.some(({ isShaded }) => isShaded));
  return { ...rest, ...kind, color, solid, shape: ownShape ?? [boxAround(faces)], model };
}

const isCube = ({ box }: Part): boolean => box!.join() === '0,0,0,16,16,16';

/** Returns the layers of one tile for each side, unless some side needs more than one tile, or has no face. */
function layersBySide(parts: Part[], layerOf: LayerOf): Layer[][] | undefined {
  const faces = parts.flatMap((part) => part.faces);
  const sides = SIDES.map((_, side) =>
    faces.filter((face) => face.side === side).map((face) => layerOf(face, mappingOf(face))),
  );
  if (sides.some((layers) => layers.length === 0)) return undefined;
  if (parts.every(isCube)) return sides;
  return sides.every((layers) => new Set(layers.map(layerKey)).size === 1)
    ? sides.map((layers) => layers.slice(0, 1))
    : undefined;
}

/** Finds how a face that is parallel to a side of the voxel turns, stretches and shifts its texture. */
function mappingOf({ corners, uv, side }: Face): Mapping {
  const [[s, t], right, up] = corners.map((corner) => project(side, corner));
  const [s1, t1, s2, t2] = [right[0] - s, right[1] - t, up[0] - s, up[1] - t];
  const area = s1 * t2 - s2 * t1;
  const mapping = [0, 1].flatMap((axis) => {
    const [first, second] = [uv[1][axis] - uv[0][axis], uv[2][axis] - uv[0][axis]];
    const [perS, perT] = [(first * t2 - second * t1) / area, (second * s1 - first * s2) / area];
    return [perS, perT, uv[0][axis] - perS * s - perT * t];
  });
  return mapping.map((value) => Math.round(1000 * value) / 1000 + 0);
}

function kindOf({ kind, opacity, solid, shape }: Material, textures: Texture[]): Pick<Material, 'kind' | 'opacity'> {
  const blended = Math.max(...textures.map(({ blendedShare }) => blendedShare));
  // Stained glass has an opaque frame, and plants are never blended.
  const least = kind === 'translucent' && solid ? BLENDED_SHARE / 5 : BLENDED_SHARE;
  if (blended >= least && (solid || !shape || kind === 'translucent')) return { kind: 'translucent', opacity: 1 };
  if (textures.some(({ hasHoles }) => hasHoles)) return { kind: 'cutout', opacity: 1 };
  // A camera can be inside water or lava, so they never occlude.
  return !solid && !shape ? { kind, opacity } : { kind: 'opaque', opacity: 1 };
}

function meanColor(layer: Layer): number {
  const [red, green, blue] = renderTile([layer], 0, 1).data;
  return (red << 16) | (green << 8) | blue;
}

function boxAround(faces: Face[]): ShapeBox {
  const along = (axis: number): number[] => faces.flatMap(({ corners }) => corners.map((corner) => corner[axis]));
  const low = [0, 1, 2].map((axis) => Math.min(SHAPE_UNITS - 1, Math.max(0, Math.floor(Math.min(...along(axis))))));
  const high = low.map((from, axis) => Math.max(from + 1, Math.min(SHAPE_UNITS, Math.ceil(Math.max(...along(axis))))));
  return [...low, ...high] as ShapeBox;
}
