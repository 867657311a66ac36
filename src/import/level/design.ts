import {
  type AuthoredLeaf,
  DEFAULT_DOOR_COLOR,
  type Door,
  type Fog,
  type LevelDesign,
  type Light,
  type Prop,
  type Sky,
  type Textures,
} from '../../pack/content.js';
import { type Box, boxesOverlap, isEmptyBox } from '../../voxels/box.js';
import { badInput } from '../limits.js';
import { quote } from '../suggest.js';
import type { LevelFile } from './schema.js';

type Typed<Key extends 'props' | 'lights'> = NonNullable<LevelFile[Key]>[number];

/** `#rgb` or `#rrggbb` as 0xRRGGBB. */
export const colorValue = (color: string): number =>
  Number.parseInt(color.length === 4 ? color.slice(1).replace(/./g, '$&$&') : color.slice(1), 16);

function fogOf({ color = '#c8d2dc', near = 0, far }: NonNullable<LevelFile['fog']>, field: string): Fog {
  if (near >= far) throw badInput(`${field}: "near" (${near}) must be less than "far" (${far})`);
  return { color: colorValue(color), near, far };
}

function skyOf({
  top = '#3f78c8',
  horizon = '#c8dcf0',
  bottom = '#5a6068',
  brightness = 1,
}: NonNullable<LevelFile['sky']>): Sky {
  return { top: colorValue(top), horizon: colorValue(horizon), bottom: colorValue(bottom), brightness };
}

export function solidBox({ min, max }: Box, field: string): Box {
  if (isEmptyBox({ min, max }))
    throw badInput(`${field}: holds no voxel, since "max" is exclusive: the corners must differ on every axis`);
  return { min, max };
}

/** The leaves of the rooms follow those of `leaves`. */
function leavesOf({ leaves: typed = [], rooms = [] }: LevelFile): AuthoredLeaf[] {
  const fieldOf = (index: number): string =>
    index < typed.length ? `leaves[${index}]` : `rooms[${index - typed.length}]`;
  const leaves = [...typed, ...rooms].map((leaf, index) => ({
    name: leaf.name ?? (index < typed.length ? `leaf ${index + 1}` : `room ${index + 1 - typed.length}`),
    ...solidBox(leaf, fieldOf(index)),
    ...(leaf.fog && { fog: fogOf(leaf.fog, `${fieldOf(index)}.fog`) }),
  }));
  const byLeft = leaves.toSorted((a, b) => a.min[0] - b.min[0]);
  byLeft.forEach((leaf, at) => {
    for (let next = at + 1; next < byLeft.length && byLeft[next].min[0] < leaf.max[0]; next++) {
      if (!boxesOverlap(leaf, byLeft[next])) continue;
      const [first, second] = [leaves.indexOf(leaf), leaves.indexOf(byLeft[next])].sort((a, b) => a - b);
      throw badInput(
        `${fieldOf(second)}: ${quote(leaves[second].name)} overlaps ${quote(leaves[first].name)} (${fieldOf(first)})`,
      );
    }
  });
  return leaves;
}

function doorsOf({ doors = [] }: LevelFile): Door[] {
  return doors.map(({ name, color, min, max, ...options }, index) => ({
    name,
    ...solidBox({ min, max }, `doors[${index}]`),
    color: color ? colorValue(color) : DEFAULT_DOOR_COLOR,
    ...options,
  }));
}

function propOf(prop: Typed<'props'>, index: number): Prop {
  const { name, model, position, rotation = [0, 0, 0], scale = 1, alwaysDrawn = false, collides = true } = prop;
  if (typeof scale !== 'number' && scale.includes(0))
    throw badInput(`props[${index}].scale: must not be 0 on any axis`);
  let ratio = 1;
  return {
    name,
    model,
    position,
    rotation,
    scale: typeof scale === 'number' ? [scale, scale, scale] : scale,
    alwaysDrawn,
    collides,
    lods: (prop.lods ?? [])
      .toSorted((a, b) => a.distance - b.distance)
      .map((lod) => (lod.model ? lod : { distance: lod.distance, ratio: (ratio = lod.ratio ?? ratio / 4) })),
  };
}

function lightOf(light: Typed<'lights'>, index: number): Light {
  const { type = 'point', direction = [0, -1, 0], color = '#ffffff', range = 16, angle = 45, shadows = false } = light;
  const { position = [0, 0, 0], intensity = type === 'directional' ? 2 : 30 } = light;
  if (type !== 'directional' && !light.position) throw badInput(`lights[${index}]: "position" is missing`);
  if (direction.every((value) => value === 0)) throw badInput(`lights[${index}].direction: must not be [0, 0, 0]`);
  return { ...light, type, position, direction, color: colorValue(color), intensity, range, angle, shadows };
}

/** An image that a material names by its path joins the tile set, so `textures` can be left out. */
function texturesOf({ textures: { atlas, tileSize, tiles } = {}, materials = {} }: LevelFile): Textures | undefined {
  if (atlas && tiles) throw badInput('textures: takes "atlas" or "tiles", not both');
  if (atlas) return { atlas, tileSize: tileSize ?? 16 };
  if (tileSize) throw badInput('textures: "tileSize" needs an "atlas"');
  const named = Object.values(materials)
    .flatMap(({ texture }) => (typeof texture === 'object' ? Object.values(texture) : [texture]))
    .filter((tile) => typeof tile === 'string')
    .filter((path) => !tiles?.includes(path));
  const all = [...(tiles ?? []), ...[...new Set(named)].sort()];
  return all.length > 0 ? { tiles: all } : undefined;
}

/** Fills in the defaults, and checks the rules that span more than one field. */
export function designOf(file: LevelFile): LevelDesign {
  const textures = texturesOf(file);
  return {
    leaves: leavesOf(file),
    doors: doorsOf(file),
    props: (file.props ?? []).map(propOf),
    lights: (file.lights ?? []).map(lightOf),
    entities: (file.entities ?? []).map(({ size = [1, 1, 1], data = {}, ...entity }) => ({ ...entity, size, data })),
    tour: file.tour ?? [],
    ...(file.fog && { fog: fogOf(file.fog, 'fog') }),
    ...(file.sky && { sky: skyOf(file.sky) }),
    ...(file.start && { start: file.start }),
    ...(textures && { textures }),
  };
}
