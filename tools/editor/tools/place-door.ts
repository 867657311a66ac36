import { type Box, boxSize, intersectBox } from 'voxleaf';
import type { Workspace } from '../workspace.js';
import { RoomFinder, isSolidCube } from '../model/fit-room.js';
import { add, freshName } from '../model/items.js';
import type { VoxelHit } from '../model/pick.js';
import type { Tool } from './tool.js';

/** A gap wider than this many body heights is a room rather than a doorway. */
const WIDEST = 3;

export function placeDoorTool(workspace: Workspace): Tool {
  const { document } = workspace;

  function doorAt({ cell: [x, y, z] }: VoxelHit): Box {
    const { model, bounds } = document;
    const { height } = workspace.start;
    const isSolid = (at: number): boolean => isSolidCube(model.materials[model.voxels.get(x, at, z)]);
    // From above, it may be the lintel that is hit.
    let under = y;
    while (isSolid(under) && under > y - 2 * height) under--;
    const gap = new RoomFinder(model, bounds, [], isSolidCube).doorway([x, isSolid(under) ? y : under, z]);
    const [width, , depth] = boxSize(gap);
    if (Math.max(width, depth) <= WIDEST * height) return gap;
    const half = Math.max(1, Math.round(height / 3));
    return intersectBox(gap, {
      min: [x - half + 1, gap.min[1], z - half + 1],
      max: [x + half + 1, gap.min[1] + Math.ceil(1.2 * height), z + half + 1],
    });
  }

  return {
    label: 'Door',
    key: 'o',
    icon: 'M4 14V2h8v12M2 14h12M9.5 8v1',
    hint: () =>
      'Click the floor of a doorway, and a door is fitted to it. While closed, a door hides what is behind it.',
    hover: ({ hit }) => hit && { box: doorAt(hit), isMeasured: true },
    click: ({ hit }) =>
      hit &&
      document.commit(
        'Place door',
        add(document.file, 'doors', { name: freshName(document.file, 'doors', 'door'), ...doorAt(hit) }),
      ),
  };
}
