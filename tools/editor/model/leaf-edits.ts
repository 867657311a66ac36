import {
  AXES,
  type Box,
  type Vec3,
  boxSize,
  boxesOverlap,
  growBox,
  isEmptyBox,
  splitBox,
  unionBox,
  vec3,
} from 'voxleaf';
import type { LevelFile } from 'voxleaf/bake';
import {
  type Fields,
  type Item,
  type Selection,
  type State,
  add,
  boxOfSelection,
  freshName,
  isLeaf,
  itemsOf,
  nameOf,
  selectedItems,
  shiftedBox,
  withFields,
  withItems,
} from './items.js';

/** The boxes that a selected leaf must keep out of. A room also keeps out of the walls of other rooms. */
export function obstaclesOf({ file, selection }: State, ignored = new Map<Box, unknown>()): Box[] {
  if (!isLeaf(selection)) return [];
  const own = 'index' in selection && itemsOf(file, selection.kind)[selection.index];
  const others = (kind: 'leaves' | 'rooms'): Box[] =>
    itemsOf(file, kind).filter((box) => box !== own && !ignored.has(box));
  return [...others('leaves'), ...others('rooms').map((room) => growBox(room, Number(selection.kind === 'rooms')))];
}

/** The name of an authored leaf or a room that a box would overlap. */
export function leafInTheWay(file: LevelFile, box: Box, except?: Item): string | undefined {
  for (const kind of ['leaves', 'rooms'] as const) {
    const isOther = (index: number): boolean => kind !== except?.kind || index !== except.index;
    const found = itemsOf(file, kind).findIndex((leaf, index) => isOther(index) && boxesOverlap(leaf, box));
    if (found >= 0) return nameOf(file, kind, found);
  }
  return undefined;
}

/** If a selected leaf or room overlaps another, or has pushed a wall right through another, this says so. */
export function overlapIn({ file, selection }: State): string | undefined {
  const crushed = itemsOf(file, 'rooms').findIndex(isEmptyBox);
  if (crushed >= 0) return `That would leave no space in "${nameOf(file, 'rooms', crushed)}".`;
  for (const item of selectedItems(selection).filter(isLeaf)) {
    const other = leafInTheWay(file, boxOfSelection({ file, selection: item })!, item);
    if (other)
      return `That would overlap "${other}". ${item.kind === 'rooms' ? 'Rooms' : 'Authored leaves'} cannot share a voxel.`;
  }
  return undefined;
}

/**
 * A corner that is typed past the opposite one pushes it along, and leaves one voxel between them. Swapping the two
 * would move the typed number into the other field, where typing the second corner would overwrite it.
 */
export function keepCornersInOrder(old: Fields, changes: Fields): Fields {
  const { min, max } = { ...old, ...changes } as unknown as Box;
  if ('min' in changes) return { max: vec3((axis) => Math.max(max[axis], Math.floor(min[axis]) + 1)), ...changes };
  if ('max' in changes) return { min: vec3((axis) => Math.min(min[axis], Math.ceil(max[axis]) - 1)), ...changes };
  return changes;
}

/** How far a side, numbered as in `SIDES`, can move outwards before it meets an obstacle. */
function clearance(box: Box, side: number, obstacles: Box[]): number {
  const axis = side >> 1;
  let clear = Infinity;
  for (const other of obstacles) {
    if (
      AXES.some(
        (across) => across !== axis && (other.max[across] <= box.min[across] || box.max[across] <= other.min[across]),
      )
    )
      continue;
    const gap = side & 1 ? other.min[axis] - box.max[axis] : box.min[axis] - other.max[axis];
    if (gap >= 0) clear = Math.min(clear, gap);
  }
  return clear;
}

/** Moves one side along its axis. It stops at an obstacle, and a voxel short of the opposite side. */
export function resizeBox(box: Box, side: number, distance: number, obstacles: Box[]): Box {
  const axis = side >> 1;
  const outwards = Math.max(
    1 - boxSize(box)[axis],
    Math.min(side & 1 ? distance : -distance, clearance(box, side, obstacles)),
  );
  const moved = (corner: Vec3, by: number): Vec3 => vec3((other) => corner[other] + (other === axis ? by : 0));
  return side & 1 ? { min: box.min, max: moved(box.max, outwards) } : { min: moved(box.min, -outwards), max: box.max };
}

/** Moves a box by an offset. If its new place is taken, it slides towards it until it meets an obstacle. */
export function moveBox(box: Box, offset: Vec3, obstacles: Box[]): Box {
  const wanted = shiftedBox(box, offset);
  if (!obstacles.some((other) => boxesOverlap(other, wanted))) return wanted;
  return AXES.reduce((from, axis) => {
    const reach = Math.min(Math.abs(offset[axis]), clearance(from, 2 * axis + Number(offset[axis] > 0), obstacles));
    return shiftedBox(
      from,
      vec3((other) => (other === axis ? Math.sign(offset[axis]) * reach : 0)),
    );
  }, box);
}

/** Cuts the selected leaf into two authored leaves. The low part keeps the name, and stays selected. */
export function splitLeaf(state: State, axis: number, plane: number): State {
  const [low, high] = splitBox(boxOfSelection(state)!, axis, plane);
  const { file, selection } = withFields(state, { ...low });
  const { index } = selection as { index: number };
  const name = freshName(file, 'leaves', nameOf(file, 'leaves', index));
  return { file: add(file, 'leaves', { ...itemsOf(file, 'leaves')[index], ...high, name }).file, selection };
}

/** Makes one authored leaf of the box around the selected leaf and another. It keeps the first authored name. */
export function mergeLeaves(state: State, other: Selection): State {
  const box = unionBox(boxOfSelection(state)!, boxOfSelection({ ...state, selection: other })!);
  const [kept, dropped] = state.selection.kind === 'automatic' ? [other, state.selection] : [state.selection, other];
  const merged = withFields({ ...state, selection: kept }, { ...box });
  if (!('index' in dropped)) return merged;
  const { index } = merged.selection as { index: number };
  return {
    file: withItems(merged.file, 'leaves', itemsOf(merged.file, 'leaves').toSpliced(dropped.index, 1)),
    selection: { kind: 'leaves', index: index - Number(dropped.index < index) },
  };
}
