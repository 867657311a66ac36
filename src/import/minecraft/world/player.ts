import { type Vec3, vec3 } from '../../../voxels/box.js';
import type { Archive } from '../../archive.js';
import { field, isBytes, isCompound, isInteger, isList, isText } from '../fields.js';
import type { Compound, Tag } from '../nbt.js';
import { openNbt } from '../open-nbt.js';
import { type Dimension, dimensionName } from './dimensions.js';

/** A place in a world to start from. */
export interface Place {
  /** Of the feet. */
  position: Vec3;
  yaw?: number;
}

/** Before 1.8, a single player's position was that of the eyes, which are this high. */
const EYE_HEIGHT = 1.62;

async function readTags(files: Archive, path: string): Promise<Compound | undefined> {
  const bytes = await files.get(path)?.();
  if (!bytes) return undefined;
  const { root, loadArrays } = await openNbt(bytes, () => 0);
  await loadArrays();
  return root;
}

const isIn = ({ name }: Dimension, tag: Tag = 0): boolean =>
  (isText(tag) || isInteger(tag)) && dimensionName(tag) === name;

/** The game's yaw turns the other way from ours, and is 0 along +Z. */
const yawOf = (tag: Tag | undefined): number | undefined =>
  Number.isFinite(tag) ? (((180 - Number(tag)) % 360) + 360) % 360 : undefined;

/** Since 26.1, `level.dat` has only the player's id, which names the player's file. */
async function playerOf(files: Archive, save: string, level: Compound): Promise<Tag | undefined> {
  if (!isBytes(level.singleplayer_uuid)) return level.Player;
  const hex = Array.from(level.singleplayer_uuid, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return readTags(files, `${save}players/data/${hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')}.dat`);
}

function placeOfPlayer({ Pos: position, Rotation: rotation }: Compound, isOld: boolean): Place | undefined {
  if (!isList(position)) return undefined;
  const [x, y, z] = vec3((axis) => Number(position[axis]));
  const floor = Math.round(2 * (y - EYE_HEIGHT)) / 2;
  const isAtEyes = isOld && Math.abs(y - EYE_HEIGHT - floor) < 0.001;
  return { position: [x, isAtEyes ? floor : y, z], yaw: yawOf(isList(rotation) ? rotation[0] : undefined) };
}

/** The spawn is a compound since 1.21.9. */
function placeOfSpawn(level: Compound, dimension: Dimension): Place | undefined {
  const { pos, yaw = level.SpawnAngle, dimension: where } = isCompound(level.spawn) ? level.spawn : ({} as Compound);
  if (!isIn(dimension, where)) return undefined;
  const [x, y, z] = vec3((axis) =>
    isBytes(pos) && pos.length === 12
      ? new DataView(pos.buffer, pos.byteOffset).getInt32(4 * axis)
      : Number(level[`Spawn${'XYZ'[axis]}`]),
  );
  return { position: [x + 0.5, y, z + 0.5], yaw: yawOf(yaw) };
}

/** Reads where the player stands and where the spawn is, in that order, leaving out what is in another dimension. */
export async function readPlaces(files: Archive, dimension: Dimension): Promise<Place[]> {
  const root = await readTags(files, `${dimension.save}level.dat`);
  if (!root) return [];
  const level = field(root, 'Data', isCompound);
  const player = await playerOf(files, dimension.save, level);
  const isHere = isCompound(player) && isIn(dimension, player.Dimension);
  return [isHere ? placeOfPlayer(player, !level.DataVersion) : undefined, placeOfSpawn(level, dimension)].filter(
    (place): place is Place => place !== undefined && place.position.every(Number.isFinite),
  );
}
