import * as v from 'valibot';
import { type Box, type Vec3, boxOf, vec3 } from '../../voxels/box.js';
import { MAX_COORDINATE } from '../../voxels/chunk-store.js';
import { MAX_MATERIALS, SHAPE_UNITS, type ShapeBox } from '../../voxels/materials.js';
import { MAX_AUTHORED_LEAVES, MAX_LIST_LENGTH, MAX_TILES } from '../limits.js';
import { closestWord, quote } from '../suggest.js';

// The one definition of a level file: its type, its checks and the published JSON Schema all come from here.

type Schema<Output> = v.GenericSchema<unknown, Output>;
type Message = (issue: v.BaseIssue<unknown>) => string;

const mustBe =
  (what: string): Message =>
  (issue) =>
    `must be ${what}, not ${quote(issue.input)}`;

/** A missing key is most often a misspelt one, so an unknown key is reported first. */
function object<Entries extends v.ObjectEntries>(entries: Entries): v.StrictObjectSchema<Entries, Message> {
  const known = Object.keys(entries);
  return v.strictObject(entries, (issue: v.BaseIssue<unknown>) => {
    const owner = issue.path?.[0].input;
    if (!owner || Array.isArray(owner)) return `must be an object, not ${quote(owner ?? issue.input)}`;
    const unknown = Object.keys(owner).find((key) => !known.includes(key));
    if (unknown === undefined) return `${issue.expected} is missing`;
    const meant = closestWord(unknown, known);
    return `unknown key ${quote(unknown)}; ${meant ? `did you mean "${meant}"?` : `the keys are ${known.join(', ')}`}`;
  });
}

function list<Item>(item: Schema<Item>, limit = MAX_LIST_LENGTH): Schema<Item[]> {
  return v.pipe(v.array(item, mustBe('a list')), v.maxLength(limit, `has more than the limit of ${limit} entries`));
}

/** On its own, valibot would take a list for a record with the keys 0, 1 and so on. */
function record<Value>(value: Schema<Value>): Schema<Record<string, Value>> {
  const message = mustBe('an object');
  const entries = v.record(v.string(), value, message);
  return v.lazy((input) => (Array.isArray(input) ? v.never(message) : entries));
}

function range(min: number, max: number): Schema<number> {
  const message = mustBe(`a number from ${min} to ${max}`);
  return v.pipe(v.number(message), v.minValue(min, message), v.maxValue(max, message));
}

function wholeRange(min: number, max: number): Schema<number> {
  const message = mustBe(`a whole number from ${min} to ${max}`);
  return v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
}

function positive(max: number): Schema<number> {
  const message = mustBe(`a number above 0, up to ${max}`);
  return v.pipe(v.number(message), v.gtValue(0, message), v.maxValue(max, message));
}

function triple(item: Schema<number>): Schema<Vec3> {
  const message = mustBe('three numbers, as in [0, 1, 0]');
  return v.pipe(
    v.array(item, message),
    v.length(3, message),
    v.transform((values) => vec3((axis) => values[axis])),
  );
}

const oneOf = <const Word extends string>(...words: Word[]): Schema<Word> =>
  v.picklist(words, mustBe(`one of ${words.map(quote).join(', ')}`));

const described = <Output>(schema: Schema<Output>, description: string): Schema<Output> =>
  v.pipe(schema, v.description(description));

const optional = <Output>(schema: Schema<Output>, description: string): v.OptionalSchema<Schema<Output>, undefined> =>
  v.optional(described(schema, description));

const sortCorners = <Item extends Box>(item: Schema<Item>): Schema<Item> =>
  v.pipe(
    item,
    v.transform((value) => ({ ...value, ...boxOf(value.min, value.max) })),
  );

const LARGE = 1_000_000;
const flag = v.boolean(mustBe('true or false'));
const text = v.pipe(v.string(mustBe('text in quotes')), v.nonEmpty('must not be empty'));
/** Names are trimmed and Unicode-normalised, so that names that look the same compare as equal. */
const named = (typed: Schema<string>): Schema<string> =>
  v.pipe(
    typed,
    v.transform((value) => value.trim().normalize()),
    v.nonEmpty('must not be empty'),
  );
const name = named(text);
const vector = triple(range(-LARGE, LARGE));
const position = triple(range(-MAX_COORDINATE, MAX_COORDINATE));
const corner = triple(wholeRange(-MAX_COORDINATE, MAX_COORDINATE));
const corners = {
  min: described(corner, 'One corner of the box.'),
  max: described(corner, 'The opposite corner. The higher of each pair of coordinates is exclusive.'),
};

const colorMessage = mustBe('a colour such as "#ff8800"');
const color = v.pipe(v.string(colorMessage), v.regex(/^#([0-9a-fA-F]{3}){1,2}$/, colorMessage));

const path = v.pipe(
  text,
  v.regex(/^[^\b\f\n\r\t]*$/, 'holds a backslash that JSON reads as a control character: write / between folders'),
  v.transform((typed) => typed.trim().replaceAll('\\', '/')),
);

const fog = object({
  color: optional(color, 'Default #c8d2dc.'),
  near: optional(range(0, LARGE), 'Where fog begins. Default 0.'),
  far: described(positive(LARGE), 'Where fog hides everything.'),
});

const sky = object({
  top: v.optional(color),
  horizon: v.optional(color),
  bottom: v.optional(color),
  brightness: optional(range(0, 1), 'Scales the baked sky light. Default 1.'),
});

const start = object({
  position: optional(position, 'Of the feet. Default: a place indoors.'),
  yaw: optional(range(-LARGE, LARGE), 'Degrees about +Y. 0 looks along -Z.'),
  height: optional(positive(1000), "The height of the player's body, in voxels."),
});

const textures = object({
  atlas: optional(path, 'One image of square tiles, numbered row by row from 0.'),
  tileSize: optional(wholeRange(1, 4096), "The edge of the atlas's tiles, in pixels. Default 16."),
  tiles: optional(list(path, MAX_TILES), 'One image a tile, numbered from 0.'),
});

const tileOptions = [wholeRange(0, MAX_TILES - 1), path] as const;
const tile = v.optional(v.union(tileOptions, mustBe("a tile's number or an image's path")));
const tilesBySide = object({
  all: tile,
  sides: tile,
  top: tile,
  bottom: tile,
  north: tile,
  south: tile,
  east: tile,
  west: tile,
});

const shapeMessage = mustBe('six numbers, as in [0, 0, 0, 16, 8, 16]');
const shapeBox = v.pipe(
  v.array(wholeRange(0, SHAPE_UNITS), shapeMessage),
  v.length(6, shapeMessage),
  v.transform((values): ShapeBox => {
    const { min, max } = boxOf(
      vec3((axis) => values[axis]),
      vec3((axis) => values[axis + 3]),
    );
    return [...min, ...max];
  }),
  v.check(
    (box) => box[0] < box[3] && box[1] < box[4] && box[2] < box[5],
    'is flat: its corners must differ on every axis',
  ),
);

const material = object({
  new: optional(flag, 'Adds a material of this name, which the voxel file need not have.'),
  color: v.optional(color),
  kind: optional(
    oneOf('opaque', 'cutout', 'translucent', 'air'),
    'Only opaque cubes stop sight. "air" removes the voxels.',
  ),
  opacity: optional(range(0, 1), 'Below 1, it makes the material translucent.'),
  emissive: optional(wholeRange(0, 15), 'The light level that it gives off.'),
  solid: optional(flag, 'Whether it stops a walker.'),
  shape: optional(
    v.union([v.literal('cube'), list(shapeBox, 16)], mustBe('"cube" or a list of boxes')),
    'Boxes as two corners, in sixteenths of a voxel. With none, it is invisible.',
  ),
  texture: optional(
    v.union([...tileOptions, tilesBySide], mustBe("a tile's number, an image's path, or one for each side")),
    "A tile's number or an image's path, for all sides or for each.",
  ),
});

const leafEntries = { name: v.optional(name), ...corners, fog: optional(fog, 'Fog while the camera is in this leaf.') };
const leaf = sortCorners(object(leafEntries));

const ground = sortCorners(object({ ...corners, material: text }));

const room = sortCorners(
  object({
    ...leafEntries,
    walls: optional(text, 'The name of a material. Default "plaster".'),
    floor: optional(text, 'Default "oak".'),
    ceiling: optional(text, 'Default "plaster".'),
    lamps: optional(text, 'What hangs under the ceiling. Default "lamp", and "air" for none.'),
  }),
);

const opening = sortCorners(
  object({ name: v.optional(name), ...corners, material: optional(text, 'Default "air". "glass" makes a window.') }),
);

const flight = sortCorners(
  object({
    name: v.optional(name),
    ...corners,
    up: described(oneOf('north', 'south', 'east', 'west'), 'The way that it climbs. North is -Z, and east is +X.'),
    material: optional(text, 'Default "oak".'),
  }),
);

const door = sortCorners(
  object({
    name: named(described(text, 'What setDoor takes. Doors that share a name open and close together.')),
    ...corners,
    color: v.optional(color),
    open: optional(flag, 'Whether it starts open. Default false.'),
    motion: optional(oneOf('swing', 'slide'), 'Default: a door with a model swings, and any other vanishes.'),
    edge: optional(oneOf('-x', '+x', '-y', '+y', '-z', '+z'), 'The side that it is hinged on, or slides towards.'),
    angle: optional(range(-180, 180), 'The degrees that it swings. Default 90.'),
    duration: optional(range(0, 60_000), 'The milliseconds that it takes to open. Default 600.'),
    model: optional(path, 'A .gltf, .glb or .vox file, stretched to fill the doorway.'),
    occludes: optional(flag, 'False for a door that can be seen through. Default true.'),
  }),
);

const lod = object({
  distance: described(positive(LARGE), 'Used from this distance on.'),
  model: optional(path, 'An authored version. Without one, it is generated.'),
  ratio: optional(
    positive(1),
    'The share of triangles that a generated version keeps. Default: a quarter of the one before.',
  ),
});

const prop = object({
  name: v.optional(name),
  model: described(path, 'A .gltf, .glb or .vox file.'),
  position,
  rotation: optional(vector, 'Euler angles in degrees, in XYZ order.'),
  scale: optional(v.union([positive(LARGE), vector], mustBe('a number above 0, or three numbers')), 'Default 1.'),
  alwaysDrawn: optional(flag, 'Never occluded and never unloaded. Default false.'),
  collides: optional(flag, 'Whether it stops a walker. Default true.'),
  lods: optional(list(lod, 8), 'Simpler versions for a distance.'),
});

const light = object({
  name: v.optional(name),
  type: optional(oneOf('point', 'spot', 'directional'), 'Default "point".'),
  position: optional(position, 'Required, unless the light is directional.'),
  direction: optional(vector, 'Where a spot or directional light shines. Default: down.'),
  color: v.optional(color),
  intensity: optional(range(0, LARGE), "In three.js's units. Default 30, or 2 for a directional light."),
  range: optional(positive(MAX_COORDINATE), 'How far a point or spot light reaches. Default 16.'),
  angle: optional(positive(90), "The half angle of a spot light's cone, in degrees. Default 45."),
  shadows: optional(flag, 'Default false.'),
});

const entity = object({
  name: v.optional(name),
  type: name,
  position: described(position, 'The centre of its box.'),
  size: optional(triple(range(0, MAX_COORDINATE)), 'Default [1, 1, 1].'),
  data: optional(record(v.unknown()), "Anything of the game's own."),
});

const tourStop = object({ position: described(position, 'Of the eye.'), lookAt: position, caption: v.optional(text) });

const edit = sortCorners(
  object({
    ...corners,
    material: described(text, 'The name of a material, or "air". A block may have a state.'),
    paint: optional(flag, 'Replaces only the opaque cubes in the box.'),
    variant: optional(wholeRange(0, MAX_MATERIALS), 'Which of the materials with that name, from 0. Default 0.'),
  }),
);

/** The game's world border. */
const worldCorner = triple(wholeRange(-30_000_000, 30_000_000));
const worldBox = sortCorners(object({ min: worldCorner, max: worldCorner }));

export const levelSchema = object({
  $schema: v.optional(text),
  version: v.optional(v.literal(1, (issue) => `is ${quote(issue.input)}, and this voxleaf reads only the number 1`)),
  voxels: optional(
    path,
    'The voxel file, or the folder or zip of a Minecraft save. Paths start from the folder of the level file.',
  ),
  dimension: optional(text, 'Of a Minecraft save: "overworld" (the default), "the_nether", "the_end" or another name.'),
  box: optional(worldBox, "The part of a Minecraft save to read, in the game's coordinates."),
  resourcePacks: optional(list(path, 64), 'Minecraft resource packs: zips, jars or folders. Later ones win.'),
  start: v.optional(start),
  sky: optional(sky, 'A gradient sky dome.'),
  fog: v.optional(fog),
  textures: v.optional(textures),
  materials: optional(
    record(material),
    'Overrides by name, such as "color-12", "minecraft:glass" or "oak_log[axis=x]".',
  ),
  budget: optional(
    wholeRange(1, 1e9),
    'The level tool marks the leaves that have more triangles than this in their PVS.',
  ),
  ground: optional(ground, 'A box that is filled before the rooms.'),
  rooms: optional(
    list(room, MAX_AUTHORED_LEAVES),
    'Each box is the inside of a room, and a leaf. Its walls, floor and ceiling lie around it.',
  ),
  openings: optional(list(opening, MAX_AUTHORED_LEAVES), 'Doorways and windows: boxes that are cut out of the walls.'),
  stairs: optional(list(flight), 'Each box is cleared, and holds steps from its bottom to its top.'),
  leaves: optional(
    list(leaf, MAX_AUTHORED_LEAVES),
    'Kept exactly. They must not overlap, and automatic leaves fill the rest.',
  ),
  doors: optional(list(door), 'Boxes that block sight and movement while closed.'),
  props: v.optional(list(prop)),
  lights: v.optional(list(light)),
  entities: optional(list(entity), 'Each wakes while its box can be seen.'),
  tour: optional(list(tourStop), 'The stops of a guided tour.'),
  edits: optional(list(edit), 'Boxes that are filled, in order, in a copy of the voxels.'),
});

/** A `name.level.json` as typed. Defaults are not filled in, so that a save stays small. Colours are `#rrggbb`. */
export type LevelFile = v.InferOutput<typeof levelSchema>;

export type MaterialOverride = v.InferOutput<typeof material>;

export type VoxelEdit = v.InferOutput<typeof edit>;
