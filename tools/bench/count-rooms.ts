import { type Level, boxSize } from 'voxleaf';

/** These heights are those of `voxleaf generate rooms`. Its doorways do not reach the last layer under the ceiling. */
const STOREY_HEIGHT = 7;
const UNDER_CEILING = 5;

/** Counts the rooms of a generated building from its voxels: the separate spaces just under each ceiling. */
export async function countRooms(level: Level): Promise<number> {
  const { min, max } = level.bounds;
  const [width, height] = boxSize(level.bounds);
  let rooms = 0;
  for (let storey = 0; storey < Math.floor(height / STOREY_HEIGHT); storey++) {
    const y = min[1] + storey * STOREY_HEIGHT + UNDER_CEILING;
    const layer = { min: min.with(1, y) as typeof min, max: max.with(1, y + 1) as typeof max };
    await level.load(layer);
    rooms += countSpaces(level.readVoxels(layer), width);
  }
  return rooms;
}

/** Counts the separate spaces in a layer by flood-filling each. The layer must have a wall around it. */
function countSpaces(layer: Uint16Array, width: number): number {
  let spaces = 0;
  for (let seed = layer.indexOf(0); seed >= 0; seed = layer.indexOf(0, seed), spaces++)
    for (const stack = [seed]; stack.length > 0;) {
      const at = stack.pop() as number;
      if (layer[at] !== 0) continue;
      layer[at] = 1;
      stack.push(at - 1, at + 1, at - width, at + width);
    }
  return spaces;
}
